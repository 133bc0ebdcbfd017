#pragma once

namespace racktwin::gui {

/// What the item models give beside Qt's own roles. The views choose the colours.
enum Role {
  detail_role = Qt::UserRole,  // A second, smaller text.
  tone_role,
  colour_role,  // A design's place in the palette.
  heading_role,
  baseline_role,
  widest_role  // Of a header: a text as wide as any in its column.
};

enum class Tone { plain, muted, good, bad, warning };

}  // namespace racktwin::gui
