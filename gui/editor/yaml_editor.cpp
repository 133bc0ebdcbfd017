#include "gui/editor/yaml_editor.hpp"

#include <QChar>
#include <QColor>
#include <QFont>
#include <QFontDatabase>
#include <QHelpEvent>
#include <QList>
#include <QPainter>
#include <QPlainTextDocumentLayout>
#include <QRectF>
#include <QRegularExpression>
#include <QStringList>
#include <QTextBlock>
#include <QTextCharFormat>
#include <QTextEdit>
#include <QTextFormat>
#include <QToolTip>
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "gui/data/wording.hpp"
#include "gui/widgets/drawing.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

YamlHighlighter::YamlHighlighter(QTextDocument* document) : QSyntaxHighlighter(document) {
  theme_changed().listen(this, [this] { rehighlight(); });
}

void YamlHighlighter::highlightBlock(const QString& line) {
  static const QRegularExpression token(
      R"((?<comment>(?:^|(?<=\s))#.*)|(?<![\w'])(?<quoted>"(?:[^"\\]|\\.)*"|'[^']*')|(?<key>[\w.-]+)(?=:(?:\s|$))|)"
      R"((?<![\w./-])(?<number>-?\d[\w.:%]*(?: [A-Za-z$%°][\w/°]*)?|true|false|null)(?=\s*(?:[,\]}]|\s#|$))|(?<mark>[{}\[\],]))");
  const std::array<std::pair<const char*, QColor>, 5> colours{{{"comment", theme().muted},
                                                               {"quoted", theme().good},
                                                               {"key", theme().accent},
                                                               {"number", theme().warning},
                                                               {"mark", theme().muted}}};
  for (const auto& match : token.globalMatch(line)) {
    for (const auto& [group, colour] : colours) {
      if (match.capturedLength(group) > 0)
        setFormat(static_cast<int>(match.capturedStart(group)), static_cast<int>(match.capturedLength(group)), colour);
    }
  }
}

YamlEditor::YamlEditor() : gutter_(new QWidget(this)) {
  setObjectName("yaml");
  setAccessibleName("Scenario YAML");
  QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  fixed.setPointSizeF(font_of().pointSizeF());
  setFont(fixed);
  setLineWrapMode(NoWrap);
  setViewportMargins(fontMetrics().horizontalAdvance("0000") + 20, 0, 0, 0);
  gutter_->installEventFilter(this);
  connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
  theme_changed().listen(this, [this] { set_problems(problems_); });
}

QTextDocument* YamlEditor::make_document() {
  auto* document = new QTextDocument(this);
  document->setDocumentLayout(new QPlainTextDocumentLayout(document));
  document->setDefaultFont(font());
  new YamlHighlighter(document);
  return document;
}

QTextCursor YamlEditor::cursor_at(const Problem& problem) const {
  const QTextBlock block = document()->findBlockByNumber(std::clamp(problem.line, 1, blockCount()) - 1);
  // Columns count bytes.
  const auto column = QString::fromUtf8(block.text().toUtf8().left(std::max(problem.column - 1, 0))).size();
  QTextCursor cursor(block);
  cursor.setPosition(block.position() + static_cast<int>(column));
  return cursor;
}

void YamlEditor::set_problems(std::vector<Problem> problems) {
  problems_ = std::move(problems);
  QList<QTextEdit::ExtraSelection> marks;
  for (const Problem& problem : problems_) {
    if (problem.line == 0) continue;
    QTextEdit::ExtraSelection line{cursor_at(problem), {}};
    QTextEdit::ExtraSelection word = line;
    line.format.setBackground(faded(theme().bad, 0.13));
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    const QString rest = word.cursor.block().text().mid(word.cursor.positionInBlock());
    word.cursor.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor,
                             static_cast<int>((rest + ' ').indexOf(QRegularExpression("[ ,}]"))));
    word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    word.format.setUnderlineColor(theme().bad);
    marks << line << word;
  }
  setExtraSelections(marks);
  gutter_->update();
}

void YamlEditor::go_to(const Problem& problem) {
  if (problem.line > 0) setTextCursor(cursor_at(problem));
  centerCursor();
  setFocus();
}

void YamlEditor::draw_gutter() {
  QPainter painter(gutter_);
  painter.setFont(font());
  painter.fillRect(gutter_->rect(), theme().surface);
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF line(0, blockBoundingGeometry(block).translated(contentOffset()).top(), gutter_->width() - 8,
                      fontMetrics().height());
    if (line.top() > height()) break;
    const bool is_faulty = std::ranges::count(problems_, block.blockNumber() + 1, &Problem::line) > 0;
    draw_text(painter, line, QString::number(block.blockNumber() + 1),
              is_faulty ? theme().bad : faded(theme().muted, 0.8), Qt::AlignRight);
    if (is_faulty) draw_dot(painter, {8, line.center().y()}, theme().bad, 3.5);
  }
}

bool YamlEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched != gutter_ || event->type() != QEvent::Paint) return QPlainTextEdit::eventFilter(watched, event);
  draw_gutter();
  return true;
}

bool YamlEditor::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QPlainTextEdit::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QStringList lines;
  for (const Problem& problem : problems_) {
    if (problem.line == cursorForPosition(help->pos()).blockNumber() + 1) lines.push_back(problem.text);
  }
  QToolTip::showText(help->globalPos(), tooltip(lines), this);
  return true;
}

void YamlEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  gutter_->setGeometry(0, 0, viewportMargins().left(), height());
}

void YamlEditor::keyPressEvent(QKeyEvent* event) {
  // YAML forbids tabs, and a new line usually stays at its depth.
  if (event->key() == Qt::Key_Tab && event->modifiers() == Qt::NoModifier) return insertPlainText("  ");
  if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) return QPlainTextEdit::keyPressEvent(event);
  const QString before = textCursor().block().text().left(textCursor().positionInBlock());
  const auto depth = QRegularExpression("^ *(- )?").match(before).capturedLength() + (before.endsWith(':') ? 2 : 0);
  insertPlainText("\n" + QString(depth, ' '));
  ensureCursorVisible();
}

QString text_of(const QTextDocument& document) { return document.toRawText().replace(QChar::ParagraphSeparator, '\n'); }

void replace_text(QTextDocument& document, const QString& text) {
  const QString old = text_of(document);
  const auto head = std::ranges::mismatch(old, text).in1 - old.begin();
  const auto tail =
      std::mismatch(old.rbegin(), old.rend() - head, text.rbegin(), text.rend() - head).first - old.rbegin();
  QTextCursor cursor(&document);
  cursor.beginEditBlock();
  cursor.setPosition(static_cast<int>(head));
  cursor.setPosition(static_cast<int>(old.size() - tail), QTextCursor::KeepAnchor);
  cursor.insertText(text.mid(head, text.size() - head - tail));
  cursor.endEditBlock();
}

}  // namespace racktwin::gui
