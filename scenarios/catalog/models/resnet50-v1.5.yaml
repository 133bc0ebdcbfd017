description: ResNet-50 v1.5, with the sizes of resnet50
preset: resnet50
