// The sentences of pictures' captions.
import type { FeatureValue } from '#core/features/preparation'
import { among } from '#core/named'
import type { Range, Viewport } from '#core/numeric/axis'
import { counted, formatCount } from '#core/phrases'
import { shortened, shortenedApart } from '#core/short-names'
import { formatDate } from '#core/table/table'
import type { HeldFeature, Slice } from '#core/view/picture'
import type { Positions } from '#core/view/plane'
import { Role, type ScoredSample } from '#core/view/scored-sample'
import { formatNumber } from '#presentation/numbers'

/** A caption lists the values of at most this many held features. */
const MAX_LISTED_FEATURES = 4
const MAX_NAME_LENGTH = 32

function describeSample({ model, sampledCount, rows, roles }: ScoredSample): string {
  const total = model.data.trainingRows.length + model.data.holdoutRows.length
  if (sampledCount < total) {
    const andSelected = rows.length > sampledCount ? ', and the selected ones' : ''
    return `A sample of ${formatCount(sampledCount)} of the ${counted(total, 'row')}${andSelected}`
  }
  const heldOut = roles.filter((role) => role === Role.heldOut).length
  if (heldOut === 0) return `All ${counted(total, 'training row')}`
  const split = model.settings.refit
    ? `${formatCount(heldOut)} were held out for the score, and then learnt from too`
    : `${formatCount(total - heldOut)} training, ${formatCount(heldOut)} held out`
  return `All ${counted(total, 'row')}: ${split}`
}

/** Says which rows a picture shows, and how many of them are out of view. */
export function describeDrawnRows(sample: ScoredSample, { x, y }: Positions, viewport: Viewport): string {
  const isOutside = (value: number, [from, to]: Range): boolean => value < from || value > to
  const outOfView = sample.rows.filter(
    (_, at) => isOutside(x[at], viewport.x) || isOutside(y[at], viewport.y)
  ).length
  const rows = describeSample(sample)
  return outOfView > 0 ? `${rows}; ${formatCount(outOfView)} out of view.` : `${rows}.`
}

/** Says what the colours of a contour map mean. */
export function describeBands({ model }: ScoredSample): string {
  return `Colour is ${model.fittedTarget.name}: predicted in the bands, actual in the points.`
}

function formatHeldValue(value: FeatureValue, isDate = false): string {
  if (value === null) return '(missing)'
  if (typeof value === 'number') return isDate ? formatDate(value, false) : formatNumber(value)
  return shortened(value, MAX_NAME_LENGTH)
}

function listHeldValues(features: HeldFeature[]): string {
  const names = shortenedApart(
    features.map(({ name }) => name),
    MAX_NAME_LENGTH
  )
  return features.map(({ value, dates }, at) => `${names[at]} = ${formatHeldValue(value, dates)}`).join(', ')
}

function describeAnchor(through: number[]): string {
  if (through.length === 0) return 'typical values'
  return through.length === 1
    ? `the values of row ${formatCount(through[0] + 1)}`
    : 'values typical of borderline rows'
}

/** Describes the fixed values of the features that are not on an axis. */
export function describeSlice(held: HeldFeature[], slice: Slice): string {
  const movedNames = slice.moved.map(([name]) => name)
  const moved = among(held, movedNames)
  const anchor = describeAnchor(slice.through)
  if (held.length <= MAX_LISTED_FEATURES)
    return moved.length > 0
      ? `A slice at ${listHeldValues(held)}.`
      : `A slice at ${anchor}: ${listHeldValues(held)}.`

  const summary = `A slice with ${counted(held.length, 'other feature')} at ${anchor}`
  if (moved.length === 0) return `${summary}.`
  const exceptions =
    moved.length > MAX_LISTED_FEATURES ? `${formatCount(moved.length)} that you moved` : listHeldValues(moved)
  return `${summary} but for ${exceptions}.`
}
