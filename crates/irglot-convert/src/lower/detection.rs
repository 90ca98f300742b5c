//! The boxes of object detection: a batch of rows, of which those in use come first and the others hold -1.

use crate::Result;
use crate::call::Call;
use crate::program::Item;
use crate::stablehlo::{Tensor, concatenate};

/// The rows of each batch in this order.
fn reordered<'b>(rows: Tensor<'b>, order: Tensor<'b>) -> Tensor<'b> {
    rows.index(&[order.positions(0), order])
}

/// -1 in each row that is not in use.
fn blanked<'b>(rows: Tensor<'b>, is_used: Tensor<'b>) -> Tensor<'b> {
    is_used.broadcast_in(rows.shape(), &[0, 1]).select(rows, -1)
}

/// Moves the rows in use to the front.
fn packed<'b>(rows: Tensor<'b>, is_used: Tensor<'b>) -> Tensor<'b> {
    let [marks, order] = is_used.as_indices().sort(1, false);
    blanked(reordered(rows, order), marks.compare("GT", 0))
}

/// How many rows of each batch are marked.
fn count(marks: Tensor<'_>) -> Tensor<'_> {
    marks.as_indices().reduce("add", &[1])
}

/// The entry of each row that an attribute names.
fn column<'b>(call: &Call<'_, 'b>, boxes: Tensor<'b>, name: &str) -> Result<Tensor<'b>> {
    Ok(boxes.at(2, call.axis_named(name, boxes.size(2) as usize)? as i64))
}

/// The class of each box. Without such an entry, all are of one.
fn classes<'b>(call: &Call<'_, 'b>, boxes: Tensor<'b>) -> Result<Tensor<'b>> {
    if call.int("id_index")? < 0 { Ok(boxes.at(2, 0).filled(0.0)) } else { column(call, boxes, "id_index") }
}

/// The boxes that have a class and a high enough score: their number, themselves, and their former places.
pub(super) fn valid_counts<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let boxes = call.arg(0)?;
    let threshold = match call.has("score_threshold")? {
        true => boxes.scalar(call.float("score_threshold")?),
        false => call.arg(1)?.cast(boxes.element()),
    };
    let is_valid =
        column(call, boxes, "score_index")?.compare("GT", threshold) & classes(call, boxes)?.compare("GE", 0);
    Ok(Item::tuple([count(is_valid), packed(boxes, is_valid), packed(is_valid.positions(1), is_valid)]))
}

/// SSD's boxes: each anchor's likeliest class with its score, and the anchor as the prediction moves and scales it.
pub(super) fn decode<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let [scores, offsets, anchors] = call.args()?;
    let (batch, rows) = (scores.size(0), scores.size(2));
    let variances = call.floats("variances")?;
    if variances.len() != 4 {
        return Err("it needs four `variances`".to_owned());
    }
    // The first class is the background.
    let skipped = i64::from(!call.flag("keep_background")?);
    let scores = scores.narrow(1, skipped, scores.size(1) - skipped);
    let best = scores.reduce_keeping("maximum", &[1]);
    let class = scores.compare("EQ", best).select(scores.positions(1), scores.size(1));
    let (class, best) = (class.reduce("minimum", &[1]), best.at(1, 0));
    let is_likely = best.compare("GE", call.float("threshold")?);
    let is_valid = if skipped == 0 { is_likely.filled(1.0) } else { is_likely };

    let variances = call.builder.table(offsets.element(), 4, |index| variances[index as usize]);
    let offsets = offsets.reshape(&[batch, rows, 4]) * variances;
    let [low, high] = [0, 2].map(|start| anchors.narrow(0, 0, 1).narrow(2, start, 2));
    let centre = offsets.narrow(2, 0, 2) * (high - low) + (low + high) / 2;
    let reach = offsets.narrow(2, 2, 2).unary("exponential") * (high - low) / 2;
    let corners = concatenate(&[centre - reach, centre + reach], 2);
    let corners = if call.flag("clip")? { corners.max(0).min(1) } else { corners };
    let [class, best] =
        [is_likely.select(class, 0), best].map(|it| it.cast(corners.element()).reshape(&[batch, rows, 1]));
    Ok(Item::tuple([packed(concatenate(&[class, best, corners], 2), is_valid), count(is_valid)]))
}

/// The intersection over the union of each box with box `index`. Its two corners may come in any order.
fn overlaps<'b>(corners: Tensor<'b>, index: Tensor<'b>) -> Tensor<'b> {
    let [first, second] = [0, 2].map(|start| corners.narrow(2, start, 2));
    let (low, high) = (first.min(second), first.max(second));
    let [own_low, own_high] = [low, high].map(|it| it.take(1, index));
    let area = |low: Tensor<'b>, high: Tensor<'b>| (high - low).max(0).reduce("multiply", &[2]);
    let common = area(low.max(own_low), high.min(own_high));
    let union = area(own_low, own_high) + area(low, high) - common;
    union.compare("GT", 0).select(common / union, 0)
}

/// Goes through the boxes from the best down, and drops each that overlaps a better one that was kept.
pub(super) fn suppress<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let [boxes, counts, sources, most, threshold] = call.args()?;
    let (most, threshold) = (most.cast(call.builder.int(32)), threshold.cast(boxes.element()));
    let scores = column(call, boxes, "score_index")?;
    let (places, counts) = (scores.positions(1), counts.cast(most.element()).reshape(&[scores.size(0), 1]));
    // Without a positive threshold, the boxes are neither sorted nor cut down.
    let is_active = threshold.compare("GT", 0);
    let [_, order] =
        (places.compare("LT", counts) & is_active).select(scores, f64::NEG_INFINITY).sort(1, false);
    let counts = match call.int("top_k")? {
        top @ 1.. => is_active.select(counts.min(top), counts),
        _ => counts,
    };

    let boxes = reordered(boxes, order);
    let (is_scored, classes) = (column(call, boxes, "score_index")?.compare("GT", 0), classes(call, boxes)?);
    let (corners, ignores_class) =
        (boxes.narrow(2, call.int("coord_start")?, 4), call.flag("force_suppress")?);
    let steps = is_active.select(counts.reduce("maximum", &[0, 1]), 0);
    let is_kept = places.compare("LT", counts).fold(steps, |is_kept, step| {
        let index = step.reshape(&[1]);
        let is_better = is_kept & is_scored & places.compare("LT", step);
        let mut rivals =
            is_better & classes.compare("GE", 0) & overlaps(corners, index).compare("GE", threshold);
        if !ignores_class {
            rivals = rivals & classes.compare("EQ", classes.take(1, index));
        }
        let is_beaten = rivals.reduce_keeping("or", &[1]) & is_scored;
        let is_surplus = is_better.as_indices().reduce_keeping("add", &[1]).compare("EQ", most);
        is_kept & (places.compare("EQ", step) & (is_beaten | is_surplus)).unary("not")
    });

    if call.flag("return_indices")? {
        let sources = reordered(sources, order).cast(most.element());
        let is_used = is_kept & sources.compare("GE", 0);
        return Ok(Item::tuple([packed(sources, is_used), count(is_used).reshape(&[boxes.size(0), 1])]));
    }
    Ok(Item::Tensor(match call.flag("invalid_to_bottom")? {
        true => packed(boxes, is_kept & boxes.at(2, 0).compare("GE", 0)),
        false => blanked(boxes, is_kept),
    }))
}
