#include "gui/window/program.hpp"

int main(int argc, char** argv) { return racktwin::gui::run_program(argc, argv, RACKTWIN_VERSION); }
