// What every view says of a row, wherever it puts it.
import { paddedRange, type Range } from '#core/numeric/axis'
import { counted, formatCount } from '#core/phrases'
import { epsilonOf, tableRowOfVector } from '#core/pipeline/model'
import { findsOutliers, hasClasses, isRegression } from '#core/tasks/by-task'
import type { DecisionRule } from '#core/tasks/fitted-target'
import { classesOf, machineOf } from '#core/view/decision'
import type { Detail, Picture, PicturePoints } from '#core/view/picture'
import type { Positions } from '#core/view/plane'
import { tubeOf } from '#core/view/plane-shapes'
import { Role, type ScoredSample } from '#core/view/scored-sample'
import { vectorName } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'

/** A regression's errors are its rows that miss by more than this many root mean squares. */
const FAR_OUT = 2
/** Of the classes outside a chosen pair. */
const BYSTANDER_OPACITY = 0.12
const FAINTEST = { ofFew: 0.28, ofMany: 0.12 }
const CLEAR_ROWS = 700
const TAIL = 0.005
const BANDS = 8

/** The span of the sample's values, less any few far ones that would squeeze the rest into a corner. */
export function rangeOf({ drawn }: ScoredSample, values: Float64Array): Range {
  const sorted = values.subarray(0, drawn).filter(Number.isFinite).sort()
  const tail = Math.floor(TAIL * sorted.length)
  const low = sorted[tail]
  const high = sorted[sorted.length - 1 - tail]
  const reach = high - low
  return paddedRange(
    reach > 0 ? sorted.filter((value) => value >= low - reach && value <= high + reach) : sorted
  )
}

/** 1 for the nearest rows, and about half at the mean distance. Of thousands, only the nearest few hundred stay clear. */
export function fading({ drawn }: ScoredSample, squaredDistances: Float64Array): Float32Array {
  const distances = squaredDistances.map((squared) => Math.sqrt(Math.max(0, squared)))
  const sorted = distances.subarray(0, drawn).toSorted()
  // A slice through one row has that row at 0, which says nothing about the others.
  const nearest = sorted[Math.floor(0.01 * drawn)]
  const mean = sorted.reduce((sum, distance) => sum + distance, 0) / drawn
  const halfway = (sorted[CLEAR_ROWS] > nearest + 1e-6 ? Math.min(mean, sorted[CLEAR_ROWS]) : mean) - nearest
  const faintest = Math.max(FAINTEST.ofMany, FAINTEST.ofFew * Math.min(1, CLEAR_ROWS / drawn))
  if (!(halfway > 1e-6)) return new Float32Array(distances.length).fill(1)
  return Float32Array.from(
    distances,
    (distance) =>
      faintest + (1 - faintest) * Math.exp(-0.7 * (Math.max(0, distance - nearest) / halfway) ** 2)
  )
}

/** Round values that part a regression's target into bands. */
export function bandEdgesOf(sample: ScoredSample): number[] {
  const [from, to] = rangeOf(sample, sample.actual)
  const power = 10 ** Math.floor(Math.log10((to - from) / BANDS))
  const step =
    power * ([1, 2, 2.5, 5].find((multiple) => (to - from) / (multiple * power) <= BANDS + 1) ?? 10)
  const first = Math.ceil(from / step + 0.5)
  return Array.from({ length: Math.max(1, Math.floor(to / step - 0.5) - first + 1) }, (_, edge) =>
    Number(((first + edge) * step).toPrecision(12))
  )
}

function bandNames(edges: number[]): string[] {
  const words = edges.map((edge) => formatNumber(edge, 8))
  return [
    `under ${words[0]}`,
    ...words.slice(1).map((upper, band) => `${words[band]} to ${upper}`),
    `${words.at(-1)} and over`
  ]
}

/** The legend's words for the line at `cutScore`. */
function boundaryWords({ calibration, threshold }: DecisionRule): string {
  if (calibration) return `boundary (probability ${formatNumber(threshold, 3)})`
  return threshold === 0 ? 'boundary' : `boundary (score ${formatNumber(threshold, 3)})`
}

function vectorMarks({ model, rows }: ScoredSample, pair: [number, number] | null): Uint8Array {
  const { machines, vectorRows } = model.svm
  const vectors = pair ? machines[machineOf(classesOf(model).length, ...pair)].vectors : vectorRows.keys()
  const isVector = new Uint8Array(model.data.rowCount)
  for (const vector of vectors) isVector[tableRowOfVector(model, vector)] = 1
  return Uint8Array.from(rows, (row) => isVector[row])
}

function farMiss({ actual, predicted, drawn }: ScoredSample): number {
  const squares = actual.subarray(0, drawn).reduce((sum, value, at) => sum + (value - predicted[at]) ** 2, 0)
  return Number((FAR_OUT * Math.sqrt(squares / drawn)).toPrecision(2))
}

function detailsOf(
  { model, actual, predicted, scores }: ScoredSample,
  pair: [number, number] | null
): Detail[] {
  const { fittedTarget, svm } = model
  const names = hasClasses(fittedTarget) ? fittedTarget.classes : undefined
  const details: Detail[] = [
    { label: fittedTarget.name, values: actual, names },
    { label: 'Predicted', values: predicted, names }
  ]
  if (!names || (names.length > 2 && !pair)) return details
  const machine = pair ? machineOf(names.length, ...pair) : 0
  return [
    ...details,
    { label: 'Score', values: actual.map((_, at) => scores[at * svm.machines.length + machine]) }
  ]
}

export interface MarkOptions {
  pair?: [number, number] | null
  opacity?: Float32Array
  /** Regression: colour each row by the band of its actual value. */
  bandEdges?: number[]
}

export function marksOf(
  sample: ScoredSample,
  { x, y }: Positions,
  options: MarkOptions = {}
): Pick<Picture, 'points' | 'groups' | 'details' | 'key' | 'rowCount'> {
  const { model, rows, actual, predicted, roles } = sample
  const { pair = null, bandEdges = [], opacity = new Float32Array(rows.length).fill(1) } = options
  const { fittedTarget } = model
  const tube = isRegression(fittedTarget) ? tubeOf(model, fittedTarget) : null
  const allowed = tube ? Math.max(farMiss(sample), tube(0)[1]) : 0
  const isCrossed = (value: number, at: number): boolean =>
    Math.abs(value - predicted[at]) >
    Math.max(allowed, tube?.(predicted[at])[Number(value > predicted[at])] ?? 0)
  const points: PicturePoints = {
    rows,
    x,
    y,
    groups: Int32Array.from(actual, (value) =>
      !tube ? value : bandEdges.filter((edge) => value >= edge).length
    ),
    opacity: pair
      ? opacity.map((own, at) => (pair.includes(actual[at]) ? Math.max(own, 0.6) : BYSTANDER_OPACITY * own))
      : opacity,
    ringed: vectorMarks(sample, pair),
    hollow: Uint8Array.from(rows, (row) => Number(roles[row] === Role.heldOut)),
    crossed: Uint8Array.from(actual, (value, at) => Number(isCrossed(value, at)))
  }
  const ring = vectorName(sample.model.svm).one
  const shared = { points, details: detailsOf(sample, pair), rowCount: roles.length }
  if (findsOutliers(fittedTarget)) {
    const crossed = Uint8Array.from(rows, (row) => Number(sample.known?.[row] === 1))
    return {
      // Being far from the rest, the flagged rows would be the first to fade.
      points: { ...points, crossed, opacity: opacity.map((own, at) => Math.max(own, 0.8 * actual[at])) },
      details: [{ label: 'Score', values: sample.scores }],
      rowCount: roles.length,
      groups: { kind: 'classes', names: classesOf(model) },
      key: {
        boundary: boundaryWords(model).replace('boundary', 'frontier'),
        margin: '',
        error: 'known case',
        ring
      }
    }
  }
  if (hasClasses(fittedTarget)) {
    const { classes } = fittedTarget
    const boundary = pair
      ? `${classes[pair[0]]} against ${classes[pair[1]]}`
      : classes.length > 2
        ? 'boundaries'
        : boundaryWords(model)
    return {
      ...shared,
      groups: { kind: 'classes', names: classes },
      key: { boundary, margin: 'margins', error: 'predicted wrongly', ring }
    }
  }
  return {
    ...shared,
    groups: { kind: 'bands', names: bandEdges.length > 0 ? bandNames(bandEdges) : ['row'] },
    key: {
      boundary: 'prediction',
      margin: tubeWords(epsilonOf(model) * fittedTarget.scale, !!fittedTarget.log),
      error: `off by over ${formatNumber(allowed, 3)}`,
      ring
    }
  }
}

function tubeWords(radius: number, isLogged: boolean): string {
  return `ε tube, ${isLogged ? `×/÷ ${formatNumber(Math.exp(radius), 3)}` : `±${formatNumber(radius, 3)}`}`
}

function fitRows({ model }: ScoredSample): number {
  return model.data.trainingRows.length + model.data.holdoutRows.length
}

/** Which rows a picture shows, as sentences. */
export function rowWords(sample: ScoredSample, { x, y }: Positions, extent: { x: Range; y: Range }): string {
  const { model, drawn, rows } = sample
  const all = fitRows(sample)
  const held = sample.roles.filter((role) => role === Role.heldOut).length
  const parts = model.settings.refit
    ? `${formatCount(held)} were held out for the score, and then learnt from too`
    : `${formatCount(all - held)} training, ${formatCount(held)} held out`
  const beyond = (value: number, [from, to]: Range): boolean => value < from || value > to
  const outside = rows.filter((_, at) => beyond(x[at], extent.x) || beyond(y[at], extent.y)).length
  const which =
    drawn < all
      ? `A sample of ${formatCount(drawn)} of the ${counted(all, 'row')}${rows.length > drawn ? ', and the selected ones' : ''}`
      : held > 0
        ? `All ${counted(all, 'row')}: ${parts}`
        : `All ${counted(all, 'training row')}`
  return `${which}${outside > 0 ? `; ${formatCount(outside)} out of view` : ''}.`
}
