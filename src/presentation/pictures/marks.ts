// Chooses each row's marks, which are the same in every view: its colour, ring, cross and tooltip details. Also
// provides their legend labels.
import { epsilonOf, tableRowOfVector } from '#core/pipeline/model'
import { byTask } from '#core/tasks/by-task'
import type { DecisionRule, FittedNumber } from '#core/tasks/fitted-target'
import { classesOf, machineIndexOf } from '#core/view/decision'
import type { Detail, Picture, PicturePoints } from '#core/view/picture'
import type { Positions } from '#core/view/plane'
import { Role, type ScoredSample } from '#core/view/scored-sample'
import { tubeOf } from '#core/view/tube'
import { vectorName } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'

/** A regression's row is crossed if it misses by more than this many times the root mean square error. */
const LARGE_ERROR_FACTOR = 2
/** When a pair of classes is chosen, its rows keep at least this opacity. */
const MIN_PAIR_OPACITY = 0.6
/** When a pair of classes is chosen, the opacity of all other rows is multiplied by this factor. */
const OTHER_CLASS_FADE = 0.12
/** Flagged rows lie far from the rest and would be the first to fade, so they keep at least this opacity. */
const MIN_FLAGGED_OPACITY = 0.8

export interface MarkOptions {
  /** Among many classes, the two that stand out. */
  pair?: [number, number] | null
  opacity?: Float32Array
  /**
   * For regression, the edges of the colour bands. Each row gets the colour of the band that contains its actual
   * value.
   */
  bandEdges?: number[]
}

/** The marks that depend on the task. */
interface TaskMarks {
  points: Pick<PicturePoints, 'groups' | 'opacity' | 'crossed'>
  groups: Picture['groups']
  details: Detail[]
  key: Omit<Picture['key'], 'ring'>
}

/** Returns a 1 for each of the sample's rows that passes the test, which gets the row's index in the sample. */
function flagRows({ rows }: ScoredSample, test: (index: number) => boolean): Uint8Array {
  return Uint8Array.from(rows, (_, index) => (test(index) ? 1 : 0))
}

/** Flags the support vectors of the pair's machine or, without a pair, of any machine. */
function flagSupportVectors({ model, rows }: ScoredSample, pair: [number, number] | null): Uint8Array {
  const { machines, vectorRows } = model.svm
  const vectors = pair
    ? machines[machineIndexOf(classesOf(model).length, ...pair)].vectors
    : vectorRows.keys()
  const isVector = new Uint8Array(model.data.rowCount)
  for (const vector of vectors) isVector[tableRowOfVector(model, vector)] = 1
  return Uint8Array.from(rows, (row) => isVector[row])
}

/** Labels the line where the prediction changes. Includes the threshold, unless it is a score of 0. */
function thresholdLineLabel(noun: string, { calibration, threshold }: DecisionRule): string {
  if (calibration) return `${noun} (probability ${formatNumber(threshold, 3)})`
  return threshold === 0 ? noun : `${noun} (score ${formatNumber(threshold, 3)})`
}

function classBoundaryLabel(rule: DecisionRule, pair: [number, number] | null): string {
  const classes = classesOf(rule)
  if (pair) return `${classes[pair[0]]} against ${classes[pair[1]]}`
  return classes.length > 2 ? 'boundaries' : thresholdLineLabel('boundary', rule)
}

function classMarks(sample: ScoredSample, { pair, opacity }: Required<MarkOptions>): TaskMarks {
  const { model, actual, predicted, scores } = sample
  const classes = classesOf(model)
  const details: Detail[] = [
    { label: model.fittedTarget.name, values: actual, names: classes },
    { label: 'Predicted', values: predicted, names: classes }
  ]
  // Among many classes, a row has a single score only once a pair is chosen.
  if (pair || classes.length <= 2) {
    const machine = pair ? machineIndexOf(classes.length, ...pair) : 0
    details.push({
      label: 'Score',
      values: actual.map((_, at) => scores[at * model.svm.machines.length + machine])
    })
  }
  const pairOpacity =
    pair &&
    opacity.map((value, at) =>
      pair.includes(actual[at]) ? Math.max(value, MIN_PAIR_OPACITY) : OTHER_CLASS_FADE * value
    )
  return {
    points: {
      groups: Int32Array.from(actual),
      opacity: pairOpacity ?? opacity,
      crossed: flagRows(sample, (at) => actual[at] !== predicted[at])
    },
    groups: { kind: 'classes', names: classes },
    details,
    key: { boundary: classBoundaryLabel(model, pair), margin: 'margins', error: 'predicted wrongly' }
  }
}

function outlierMarks(sample: ScoredSample, { opacity }: Required<MarkOptions>): TaskMarks {
  const { model, rows, scores, knownCases, actual: isFlagged } = sample
  return {
    points: {
      groups: Int32Array.from(isFlagged),
      opacity: opacity.map((value, at) =>
        isFlagged[at] === 1 ? Math.max(value, MIN_FLAGGED_OPACITY) : value
      ),
      crossed: flagRows(sample, (at) => knownCases?.[rows[at]] === 1)
    },
    groups: { kind: 'classes', names: classesOf(model) },
    details: [{ label: 'Score', values: scores }],
    key: { boundary: thresholdLineLabel('frontier', model), margin: '', error: 'known case' }
  }
}

/** Returns the threshold for a large error, rounded for the legend. */
function largeErrorSize({ actual, predicted, sampledCount }: ScoredSample): number {
  const squares = actual
    .subarray(0, sampledCount)
    .reduce((sum, value, at) => sum + (value - predicted[at]) ** 2, 0)
  return Number((LARGE_ERROR_FACTOR * Math.sqrt(squares / sampledCount)).toPrecision(2))
}

function bandNames(edges: number[]): string[] {
  const labels = edges.map((edge) => formatNumber(edge, 8))
  const innerBands = labels.slice(1).map((upper, band) => `${labels[band]} to ${upper}`)
  return [`under ${labels[0]}`, ...innerBands, `${labels.at(-1)} and over`]
}

/** Labels the ε tube. If the model fits the target's logarithm, the radius is shown as a ratio. */
function tubeLabel(radius: number, isLogged: boolean): string {
  return isLogged ? `ε tube, ×/÷ ${formatNumber(Math.exp(radius), 3)}` : `ε tube, ±${formatNumber(radius, 3)}`
}

function regressionMarks(
  sample: ScoredSample,
  fittedTarget: FittedNumber,
  { opacity, bandEdges }: Required<MarkOptions>
): TaskMarks {
  const { model, actual, predicted } = sample
  const tube = tubeOf(model, fittedTarget)
  const [, tubeReachAtZero] = tube(0)
  const errorLimit = Math.max(largeErrorSize(sample), tubeReachAtZero)

  /** A row within the tube is never crossed, even where the tube is wider than the limit. */
  function hasLargeError(index: number): boolean {
    const error = actual[index] - predicted[index]
    const [below, above] = tube(predicted[index])
    return Math.abs(error) > Math.max(errorLimit, error > 0 ? above : below)
  }
  return {
    points: {
      groups: Int32Array.from(actual, (value) => bandEdges.filter((edge) => value >= edge).length),
      opacity,
      crossed: flagRows(sample, hasLargeError)
    },
    groups: { kind: 'bands', names: bandEdges.length > 0 ? bandNames(bandEdges) : ['row'] },
    details: [
      { label: fittedTarget.name, values: actual },
      { label: 'Predicted', values: predicted }
    ],
    key: {
      boundary: 'prediction',
      margin: tubeLabel(epsilonOf(model) * fittedTarget.scale, !!fittedTarget.log),
      error: `off by over ${formatNumber(errorLimit, 3)}`
    }
  }
}

/**
 * Returns the marks for the sample's rows at these positions. If there is a target, the first two details are its
 * actual and predicted values.
 */
export function markRows(
  sample: ScoredSample,
  { x, y }: Positions,
  { pair = null, bandEdges = [], opacity = new Float32Array(sample.rows.length).fill(1) }: MarkOptions = {}
): Pick<Picture, 'points' | 'groups' | 'details' | 'key' | 'rowCount'> {
  const { model, rows, roles } = sample
  const options = { pair, bandEdges, opacity }
  const { points, groups, details, key } = byTask(model.fittedTarget, {
    classify: () => classMarks(sample, options),
    outliers: () => outlierMarks(sample, options),
    regress: (fittedTarget) => regressionMarks(sample, fittedTarget, options)
  })
  const ringed = flagSupportVectors(sample, pair)
  const hollow = flagRows(sample, (at) => roles[rows[at]] === Role.heldOut)
  return {
    points: { ...points, rows, x, y, ringed, hollow },
    groups,
    details,
    key: { ...key, ring: vectorName(model.svm).one },
    rowCount: roles.length
  }
}
