#include "gui/window/program.hpp"

#include <QAction>
#include <QApplication>
#include <QCommandLineParser>
#include <QCoreApplication>
#include <QLoggingCategory>
#include <QObject>
#include <QRegularExpression>
#include <QSettings>
#include <QString>
#include <QStringList>
#include <QTemporaryDir>
#include <QThread>
#include <QTimer>
#include <algorithm>
#include <array>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files/file.hpp"
#include "core/out_of_memory.hpp"
#include "gui/data/designs/examples.hpp"
#include "gui/widgets/theme.hpp"
#include "gui/window/main_window.hpp"
#include "gui/window/picture.hpp"

namespace racktwin::gui {
namespace {

constexpr int bad_usage = 2;

void declare_options(QCommandLineParser& parser) {
  parser.setApplicationDescription("Compares designs of GPU clusters. With nothing to open, it shows example designs.");
  parser.addPositionalArgument("DIR_OR_SCENARIO",
                               "A project, scenarios, result folders, sweeps, plans, profiles or a site's own files.",
                               "[DIR_OR_SCENARIO...]");
  parser.addOptions(
      {{"view", "The view to show: " + view_names().join(", ") + ".", "NAME"},
       {"screenshot", "Wait for the results, save a picture of the window, and exit. It needs no display.", "FILE.png"},
       {"theme", "light or dark.", "NAME"},
       {"size", "Of the window; a screenshot's default is 1280x800.", "WxH"},
       {"edit", "Show the editor."},
       {{"h", "help"}, "Show this help."},
       {"version", "Show the version."}});
}

/// Why the options cannot be used, if they cannot.
QString usage_fault(const QCommandLineParser& parser) {
  if (parser.isSet("view") && !view_names().contains(parser.value("view")))
    return "--view: choose one of " + view_names().join(", ");
  if (parser.isSet("theme") && parser.value("theme") != "light" && parser.value("theme") != "dark")
    return "--theme: choose light or dark";
  if (parser.isSet("size") && !parser.value("size").contains(QRegularExpression(R"(^[1-9]\d{2,3}x[1-9]\d{2,3}$)")))
    return "--size: write it like 1280x800";
  const bool has_display = std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                               std::not_fn(qEnvironmentVariableIsEmpty));
  return has_display || parser.isSet("screenshot")
             ? ""
             : "there is no display to open a window on; use --screenshot FILE.png, or `racktwin report`";
}

void check_screenshot_file(const QCommandLineParser& parser) {
  std::vector<std::string> opened;
  for (const QString& path : parser.positionalArguments()) opened.push_back(path.toStdString());
  core::check_replaceable(parser.value("screenshot").toStdString(), picture_file, core::Inputs::so_far(opened));
}

/// A file that is too large to read becomes a notice, and unsaved work lives on. Where Qt lets no exception through,
/// the program can only end.
void tell_lack_of_memory() {
  std::set_new_handler([] { throw core::OutOfMemory(); });
  static const std::terminate_handler usual = std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::bad_alloc&) {
      core::exit_out_of_memory();
    } catch (...) {
      usual();
    }
    usual();
  });
}

void settle_window(MainWindow& window) {
  // A result that arrives can start more reading, and a layout settles over a few turns of the loop.
  for (int quiet_turns = 0; quiet_turns < 5; QThread::msleep(2)) {
    QApplication::processEvents();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    quiet_turns = window.workspace().is_idle() ? quiet_turns + 1 : 0;
  }
}

/// Ctrl+C leaves by the usual way, so that child processes and temporary results do not stay behind.
int run_until_stopped() {
  static volatile std::sig_atomic_t caught = 0;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int which) { caught = which; });
  QTimer poll;
  QObject::connect(&poll, &QTimer::timeout, [] {
    if (caught != 0) QApplication::exit(128 + caught);
  });
  poll.start(250);
  return QApplication::exec();
}

int run_window(const QCommandLineParser& parser) {
  // A screenshot neither depends on the user's layout nor changes it.
  const bool is_screenshot = parser.isSet("screenshot");
  if (is_screenshot) check_screenshot_file(parser);
  const QTemporaryDir scratch;
  QSettings settings = is_screenshot ? QSettings(scratch.filePath("settings"), QSettings::IniFormat)
                                     : QSettings("racktwin", "racktwin-gui");
  const QString usual =
      settings.value("theme", QApplication::palette().window().color().lightness() < 128 ? "dark" : "light").toString();
  apply_theme((parser.isSet("theme") ? parser.value("theme") : usual) == "dark");
  MainWindow window(settings);
  bool has_failed = false;
  std::vector<std::function<void()>> offers;
  QObject listener;
  window.workspace().notified.listen(&listener, [&](const Notice& notice) {
    if (is_screenshot && notice.kind == Notice::Kind::note && notice.act) offers.push_back(notice.act);
    if (!is_screenshot || notice.kind != Notice::Kind::error) return;
    std::fprintf(stderr, "%s\n", qPrintable(notice.text));
    has_failed = true;
  });
  if (const QStringList size = parser.value("size").split('x'); size.size() == 2)
    window.resize(size[0].toInt(), size[1].toInt());
  if (parser.isSet("edit")) window.show_editor();
  window.show();
  window.open(parser.positionalArguments());
  if (parser.positionalArguments().isEmpty() && !window.reopen())
    window.workspace().attempt([&] { open_examples(window.workspace()); });
  if (!window.workspace().designs().empty()) window.workspace().select(window.workspace().designs().front().id);
  if (parser.positionalArguments().isEmpty() && parser.value("view") == "operations")
    window.findChild<QAction*>("example operations")->trigger();
  if (parser.positionalArguments().isEmpty() && parser.value("view") == "serving")
    window.workspace().attempt([&] { open_example(window.workspace(), "serving"); });
  if (parser.isSet("view")) window.show_view(parser.value("view"));
  if (parser.positionalArguments().isEmpty() && parser.value("view") == "sweep")
    window.findChild<QAction*>("example sweep")->trigger();
  if (!is_screenshot) return run_until_stopped();
  // Nobody is there to accept an offer, such as that to reconcile, or to turn back from the view that a study opens.
  settle_window(window);
  for (const auto& accept : std::exchange(offers, {})) {
    accept();
    settle_window(window);
  }
  if (parser.isSet("view")) window.show_view(parser.value("view"));
  settle_window(window);
  core::write_file(parser.value("screenshot").toStdString(), png_of(window.grab().toImage()));
  return has_failed ? bad_usage : 0;
}

}  // namespace

int run_program(int argc, char** argv, const char* version) {
  tell_lack_of_memory();

  // Parsed before Qt looks for a display, so that help and screenshots need none.
  QStringList arguments;
  for (const char* argument : std::span(argv, argc)) arguments.push_back(argument);
  QCommandLineParser parser;
  declare_options(parser);
  const bool is_parsed = parser.parse(arguments);
  if (is_parsed && (parser.isSet("help") || parser.isSet("version"))) {
    const QCoreApplication application(argc, argv);
    std::fputs(qPrintable(parser.isSet("help") ? parser.helpText() : QString("racktwin-gui %1\n").arg(version)),
               stdout);
    return 0;
  }
  if (const QString fault = is_parsed ? usage_fault(parser) : parser.errorText() + " See --help."; !fault.isEmpty()) {
    std::fprintf(stderr, "racktwin-gui: %s\n", qPrintable(fault));
    return bad_usage;
  }
  if (parser.isSet("screenshot")) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules(
        "default.warning=false");  // That platform warns of all that a desktop has and it lacks.
  }
  const QApplication application(argc, argv);
  // Qt takes the user's locale, in which the C library would read and write decimal commas.
  std::setlocale(LC_NUMERIC, "C");
  QApplication::setApplicationVersion(version);
  QApplication::setDesktopFileName("racktwin-gui");
  try {
    return run_window(parser);
  } catch (const core::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return bad_usage;
  } catch (const std::bad_alloc&) {
    core::exit_out_of_memory();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "racktwin-gui: %s\n", error.what());
    return 1;
  }
}

}  // namespace racktwin::gui
