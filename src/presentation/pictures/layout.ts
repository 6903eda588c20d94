// The choices of scale that views share: the span of an axis, how rows fade, and the bands of a numeric target.
import { paddedRange, type Range } from '#core/numeric/axis'
import { meanOf } from '#core/numeric/statistics'
import type { ScoredSample } from '#core/view/scored-sample'

/** This share of the rows at each end of an axis may be left out of view. */
const TAIL_SHARE = 0.005
/** About this many of the nearest rows stay mostly opaque, whatever the total number of rows. */
const OPAQUE_ROW_COUNT = 700
/** The opacity of the furthest rows. It is lower when there are many rows. */
const MIN_OPACITY = { fewRows: 0.28, manyRows: 0.12 }
/** Distances that differ by less than this are taken as equal. */
const NEGLIGIBLE_DISTANCE = 1e-6
/** A numeric target is cut into about this many bands. */
const BAND_COUNT = 8
/** A band's width is one of these times a power of ten. */
const ROUND_MULTIPLES = [1, 2, 2.5, 5]

/**
 * Returns an axis range for the sample's values. It excludes a few extreme values if they would compress the rest too
 * much.
 */
export function axisRange({ sampledCount }: ScoredSample, values: Float64Array): Range {
  const sorted = values.subarray(0, sampledCount).filter(Number.isFinite).sort()
  const tailRowCount = Math.floor(TAIL_SHARE * sorted.length)
  const low = sorted[tailRowCount]
  const high = sorted[sorted.length - 1 - tailRowCount]
  // A value in a tail stays in view if it is within one `span` of the central range.
  const span = high - low
  return paddedRange(
    span > 0 ? sorted.filter((value) => value >= low - span && value <= high + span) : sorted
  )
}

/**
 * Returns each row's opacity: 1 for the nearest rows, and about 0.5 at the mean distance. In a large sample, only a
 * few hundred rows stay opaque.
 */
export function fadeByDistance({ sampledCount }: ScoredSample, squaredDistances: Float64Array): Float32Array {
  const distances = squaredDistances.map((squared) => Math.sqrt(Math.max(0, squared)))
  const sorted = distances.subarray(0, sampledCount).toSorted()
  // Use the first percentile instead of the minimum, because a slice through a single row always has a distance of 0
  // from that row.
  const nearest = sorted[Math.floor(0.01 * sampledCount)]
  const mean = meanOf(sorted)
  const hasManyRows = sorted[OPAQUE_ROW_COUNT] > nearest + NEGLIGIBLE_DISTANCE
  const halfFadeDistance = (hasManyRows ? Math.min(mean, sorted[OPAQUE_ROW_COUNT]) : mean) - nearest
  const distancesVary = halfFadeDistance > NEGLIGIBLE_DISTANCE
  if (!distancesVary) return new Float32Array(distances.length).fill(1)

  const minOpacity = Math.max(
    MIN_OPACITY.manyRows,
    MIN_OPACITY.fewRows * Math.min(1, OPAQUE_ROW_COUNT / sampledCount)
  )
  return Float32Array.from(distances, (distance) => {
    const relativeDistance = Math.max(0, distance - nearest) / halfFadeDistance
    // This bell curve falls to about a half at 1, since ln 2 is about 0.7.
    return minOpacity + (1 - minOpacity) * Math.exp(-0.7 * relativeDistance ** 2)
  })
}

/**
 * Chooses the round values that cut a regression's target into bands. The outer bands are at least half as wide as the
 * rest.
 */
export function chooseBandEdges(sample: ScoredSample): number[] {
  const [from, to] = axisRange(sample, sample.actual)
  const span = to - from
  const powerOfTen = 10 ** Math.floor(Math.log10(span / BAND_COUNT))
  const multiple =
    ROUND_MULTIPLES.find((candidate) => span / (candidate * powerOfTen) <= BAND_COUNT + 1) ?? 10
  const width = powerOfTen * multiple
  const first = Math.ceil(from / width + 0.5)
  const last = Math.floor(to / width - 0.5)
  const edgeCount = Math.max(1, last - first + 1)
  // The rounding removes noise such as 0.30000000000000004.
  return Array.from({ length: edgeCount }, (_, edge) => Number(((first + edge) * width).toPrecision(12)))
}
