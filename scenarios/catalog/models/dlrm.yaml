description: DLRM, with the sizes of dlrm-small
preset: dlrm-small
