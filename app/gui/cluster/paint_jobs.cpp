#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/gui/cluster/picture.hpp"
#include "app/gui/core/descriptions.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

/// The part of `row` from `from` to `to` of its width.
QRectF column_of(const QRectF& row, double from, double to) {
  return {row.left() + from * row.width(), row.top(), (to - from) * row.width(), row.height()};
}

void paint_person(Canvas& canvas, QPointF centre, const QColor& colour) {
  const double em = canvas.em;
  canvas.setPen(Qt::NoPen);
  canvas.setBrush(colour);
  canvas.drawEllipse(centre - QPointF(0, 0.36 * em), 0.32 * em, 0.32 * em);
  canvas.drawChord(QRectF(centre + QPointF(-0.62 * em, 0.05 * em), QSizeF(1.24 * em, 1.3 * em)), 0, 180 * 16);
}

void paint_queue_row(Canvas& canvas, const Picture& picture, const QueueRow& row) {
  const Theme& theme = canvas.theme;
  const Attempt& job = picture.playback.attempt(row.attempt);
  const QRectF rect = picture.layout.queue_row(row.place, row.height).adjusted(0, 1, 0, -1);
  if (rect.height() < 1) return;
  const QColor colour = picture.colour(theme, row.attempt);
  canvas.fillRect(rect, mixed(theme.card, colour, 0.16 * row.height));
  const QRectF text = rect.adjusted(0.8 * canvas.em, 0, -0.3 * canvas.em, 0);
  if (row.pending == 0) {
    const char* const change = picture.frame.now < job.submit ? "arriving" : job.started() ? "started" : "cancelled";
    canvas.label_if_it_fits(text, fmt::format("{} {}", to_string(job.id), change), TextStyle::Small, theme.muted);
    return;
  }
  canvas.fillRect(QRectF(rect.topLeft(), QSizeF(std::round(0.45 * canvas.em), rect.height())), colour);
  const std::string name = row.pending > 1 ? fmt::format("{} ×{}", job.id.number, row.pending) : to_string(job.id);
  QRectF first = column_of(text, 0, 0.58);
  first.setLeft(first.left() + canvas.label(first, name, TextStyle::SmallStrong, theme.text) + 0.3 * canvas.em);
  canvas.label_if_it_fits(first, size_text(job), TextStyle::Small, theme.text, Qt::AlignRight);
  canvas.label(column_of(text, 0.61, 1), picture.playback.wait_at(row.attempt, picture.frame.now).code.str(),
               TextStyle::Small, theme.muted);
}

void paint_reasons(Canvas& canvas, const Picture& picture) {
  const Theme& theme = canvas.theme;
  const std::vector<WaitCount>& reasons = picture.frame.reasons;
  int unlisted = picture.frame.pending;
  for (int i = 0; i < std::min<int>(ClusterLayout::most_reasons, static_cast<int>(reasons.size())); ++i) {
    const bool the_rest = i == ClusterLayout::most_reasons - 1 && std::ssize(reasons) > ClusterLayout::most_reasons;
    const int jobs = the_rest ? unlisted : reasons[i].jobs;
    unlisted -= jobs;
    const QRectF row = picture.layout.reasons.cell(i);
    const std::string name = the_rest ? counted(std::ssize(reasons) - i, "other reason") : reasons[i].first.code.str();
    canvas.label(column_of(row, 0, 0.52), name, TextStyle::Small, theme.text);
    QRectF bar = column_of(row, 0.54, 0.8).adjusted(0, 0.45 * canvas.em, 0, -0.45 * canvas.em);
    canvas.fillRect(bar.toRect(), theme.empty);
    bar.setWidth(std::max(2.0, bar.width() * jobs / picture.frame.pending));
    canvas.fillRect(bar.toRect(), theme.queue);
    canvas.label(column_of(row, 0.8, 1), grouped(jobs), TextStyle::Small, theme.text, Qt::AlignRight);
  }
}

/// The point `progress` of the way along straight lines through `points`.
QPointF along(std::initializer_list<QPointF> points, double progress) {
  const QPointF* const last = points.end() - 1;
  double remaining = 0;
  for (const QPointF* point = points.begin(); point != last; ++point) remaining += QLineF(point[0], point[1]).length();
  remaining *= progress;
  for (const QPointF* point = points.begin(); point != last; ++point) {
    const QLineF leg(point[0], point[1]);
    if (remaining < leg.length()) return leg.pointAt(remaining / leg.length());
    remaining -= leg.length();
  }
  return *last;
}

/// Leaves and arrives level.
QPointF swoop(QPointF from, QPointF to, double progress) {
  const double turn = progress * progress * (3 - 2 * progress);
  return {std::lerp(from.x(), to.x(), progress), std::lerp(from.y(), to.y(), turn)};
}

QPointF position(const Picture& picture, const Flight& flight, NodeId node, double progress) {
  const ClusterLayout& layout = picture.layout;
  const double row = layout.queue_row(std::min<double>(flight.place, layout.queue_rows - 1)).center().y();
  if (flight.leg == Flight::Leg::ToQueue) {
    const QPointF login = layout.login_icon();
    const QPointF user = flight.one_owner ? layout.owner_icon(picture.owners.slot_of(flight.attempt))
                                          : QPointF(login.x(), layout.users.bottom());
    const double edge = (layout.login.right() + layout.queue.left()) / 2;
    return along({user, login, {edge, login.y()}, {edge, row}, {layout.queue_list.left(), row}}, progress);
  }
  const QPointF centre = layout.node_cell(node).center();
  const QPointF target(std::clamp(centre.x(), layout.nodes.left(), layout.nodes.right()),
                       std::clamp(centre.y(), layout.nodes.top(), layout.nodes.bottom()));
  const double eased = 1 - std::pow(1 - progress, 1.5);
  const QPointF exit(layout.lane, flight.backfilled ? layout.queue_row(0).center().y() : row);
  const double leaving = flight.backfilled ? 0.55 : 0.1;
  if (eased < leaving) return along({{layout.queue_list.right(), row}, {layout.lane, row}, exit}, eased / leaving);
  return swoop(exit, target, (eased - leaving) / (1 - leaving));
}

void paint_trail(Canvas& canvas, const Picture& picture, const Flight& flight, QColor colour) {
  const int pieces = picture.frame.flights.size() > 12 ? 6 : 18;
  const double length = flight.backfilled ? 0.3 : 0.14;
  const NodeId node = flight.nodes.empty() ? 0 : flight.nodes.front();
  QPointF head = position(picture, flight, node, flight.progress);
  for (int i = 1; i <= pieces; ++i) {
    const QPointF tail = position(picture, flight, node, std::max(0.0, flight.progress - length * i / pieces));
    const double strength = 1 - (i - 1.0) / pieces;
    colour.setAlphaF(static_cast<float>(0.05 + 0.6 * strength));
    canvas.setPen(QPen(colour, (0.1 + 0.2 * strength) * canvas.em, Qt::SolidLine, Qt::FlatCap));
    canvas.drawLine(head, tail);
    head = tail;
  }
}

std::string flight_text(const Picture& picture, const Flight& flight) {
  if (flight.jobs > 1) return "×" + grouped(flight.jobs);
  return flight.leg == Flight::Leg::ToNodes ? to_string(picture.playback.attempt(flight.attempt).id) : "";
}

}  // namespace

void paint_users(Canvas& canvas, const Picture& picture) {
  const Theme& theme = canvas.theme;
  const double em = canvas.em;
  const Grid& list = picture.layout.owners;
  const auto counts = [&](const QRectF& line, std::string_view running, std::string_view pending,
                          const QColor& colour) {
    canvas.label(column_of(line, 0, 0.5), running, TextStyle::Small, colour, Qt::AlignLeft);
    canvas.label(column_of(line, 0.5, 1), pending, TextStyle::Small, colour, Qt::AlignRight);
  };
  const auto line_of = [&](int jobs, std::string_view state) { return fmt::format("{} {}", grouped(jobs), state); };
  const auto briefly = [](int jobs, std::string_view state) {
    return jobs < 1'000 ? fmt::format("{} {}", jobs, state) : fmt::format("{:.0f}k {}", jobs / 1e3, state);
  };
  const QRectF total(list.area.left(), list.area.top() - 1.5 * em, list.area.width(), 1.3 * em);
  std::string totals = line_of(picture.frame.running, "running");
  if (picture.frame.suspended > 0) totals += ", " + line_of(picture.frame.suspended, "susp.");
  canvas.label(total, totals, TextStyle::Small, theme.muted);
  for (int owner = 0; owner < std::ssize(picture.owners.labels()); ++owner) {
    const OwnerLoad& load = picture.frame.loads.at(owner);
    const QPointF icon = picture.layout.owner_icon(owner);
    if (picture.owners.by() == ColourBy::Account || picture.owners.by() == ColourBy::User) {
      paint_person(canvas, icon, theme.colour_of(picture.owners, owner));
    } else {
      canvas.rounded({icon - QPointF(0.55, 0.55) * em, QSizeF(1.1, 1.1) * em}, 0.2 * em,
                     theme.colour_of(picture.owners, owner));
    }
    const QRectF row = list.cell(owner);
    const QRectF name(row.left() + 1.8 * em, row.center().y() - 1.2 * em, row.width() - 1.8 * em, 1.2 * em);
    canvas.label(name, picture.owners.labels()[owner], TextStyle::SmallStrong, theme.text);
    counts(name.translated(0, 1.15 * em), briefly(load.running, "run"),
           load.pending > 0 ? briefly(load.pending, "wait") : "", theme.muted);
  }
}

std::span<const QueueRow> visible_rows(const Picture& picture) {
  const std::vector<QueueRow>& rows = picture.frame.rows;
  const auto ending_by = [&](double limit) {
    return std::ranges::partition_point(rows,
                                        [&](const QueueRow& row) { return row.place + row.height <= limit + 1e-6; });
  };
  // The last line says how many more there are.
  const int room = picture.layout.queue_rows;
  return {rows.begin(), ending_by(room) == rows.end() ? rows.end() : ending_by(room - 1)};
}

void paint_queue(Canvas& canvas, const Picture& picture) {
  const ClusterLayout& layout = picture.layout;
  const Theme& theme = canvas.theme;
  const QRectF heading = layout.heading(layout.queue);
  const double taken =
      canvas.label(heading, grouped(picture.frame.pending) + " pending", TextStyle::Strong, theme.text, Qt::AlignRight);
  canvas.caption(heading.adjusted(0, 0, -taken - 0.3 * canvas.em, 0), "Queue",
                 to_string(picture.playback.run().policy));
  int unlisted = picture.frame.pending;
  for (const QueueRow& row : visible_rows(picture)) {
    paint_queue_row(canvas, picture, row);
    unlisted -= row.pending;
  }
  if (unlisted > 0) {
    canvas.label(layout.queue_row(layout.queue_rows - 1), fmt::format("and {} more", grouped(unlisted)),
                 TextStyle::Small, theme.muted, Qt::AlignHCenter);
  }
  if (picture.frame.pending == 0) {
    canvas.label(layout.queue_list, "No job is waiting", TextStyle::Body, theme.muted, Qt::AlignHCenter);
  }
  paint_reasons(canvas, picture);
}

QPointF flight_position(const Picture& picture, const Flight& flight) {
  return position(picture, flight, flight.nodes.empty() ? 0 : flight.nodes.front(), flight.progress);
}

void paint_token(Canvas& canvas, QPointF centre, const QColor& colour, std::string_view text, bool backfilled) {
  const double em = canvas.em;
  const std::string words = backfilled ? fmt::format("» {}", text) : std::string(text);
  const QSizeF size = words.empty() ? QSizeF(1.2 * em, 1.2 * em)
                                    : QSizeF(canvas.width_of(words, TextStyle::SmallStrong) + 1.2 * em, 1.65 * em);
  QRectF pill({}, size);
  pill.moveCenter(centre);
  // Two rims, so that it stands out from a node of its own colour in either theme.
  const double radius = backfilled ? 0.25 * em : size.height() / 2;
  canvas.rounded(pill.adjusted(-1, -1, 1, 1), radius + 1, backfilled ? canvas.theme.text : canvas.theme.muted);
  canvas.rounded(pill, radius, colour, QPen(backfilled ? canvas.theme.text : canvas.theme.card, 1.5));
  canvas.label(pill, words, TextStyle::SmallStrong, ink_on(colour), Qt::AlignHCenter);
}

void paint_flights(Canvas& canvas, const Picture& picture) {
  const Theme& theme = canvas.theme;
  const auto colour_of = [&](const Flight& flight) {
    return flight.one_owner ? picture.colour(theme, flight.attempt) : theme.wire;
  };
  for (const Flight& flight : picture.frame.flights) {
    paint_trail(canvas, picture, flight, flight.backfilled ? theme.text : colour_of(flight));
    canvas.setPen(QPen(theme.card, 1.5));
    canvas.setBrush(colour_of(flight));
    for (const NodeId node : flight.nodes) {
      canvas.drawEllipse(position(picture, flight, node, flight.progress), 0.4 * canvas.em, 0.4 * canvas.em);
    }
  }
  for (const Flight& flight : picture.frame.flights) {
    paint_token(canvas, flight_position(picture, flight), colour_of(flight), flight_text(picture, flight),
                flight.backfilled);
  }
}

}  // namespace twinrack::gui
