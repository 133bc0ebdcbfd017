# The desktop program is built where Qt 6 is installed.
