// Chooses the view that is shown first for a model. It prefers the plane with the highest fidelity: the plane on which
// the drawn model agrees best with the rows' real predictions.
import type { Feature, FeatureValue } from '../features/preparation'
import { meanOf } from '../numeric/statistics'
import type { Model } from '../pipeline/model'
import { rankByRelevance } from '../relevance/relevance'
import { byTask, type SupervisedTask } from '../tasks/by-task'
import { stage, type Work } from '../work'
import { classesOf, cutScore, leadOverRivals, outcomesOf } from './decision'
import { timeColumnOf, type ViewKind } from './picture'
import { type Plane, planeCost, type Positions, scorePlane } from './plane'
import { componentsOf, principalPlane, projectRows } from './principal-plane'
import type { ScoredSample } from './scored-sample'
import { axisFeatureNamed, positionsOn, slicePlane, sliceRecord } from './slice'

/** The initial view of a model, with its axes and its slice. */
export interface Opening {
  view: ViewKind
  x: string
  y: string | null
  /** The rows that the slice passes through. Empty if the slice is at typical values. */
  through: number[]
  /** The rows nearest to a class boundary. A slice through their median usually shows the boundary. */
  borderline: number[]
  /** The features that can be an axis, the most relevant first. */
  features: string[]
}

/** The fallback views, for a model that no plane shows well. */
const exactViews: Record<SupervisedTask, ViewKind> = { classify: 'margin', regress: 'predicted' }

/** How many features are tried as axes, and on how many rows each plane is judged. */
const USUAL_EFFORT = { features: 6, judgedRows: 400 }
/** The effort for a costly model. The slices are first rated on a few rows, and only the best are rated in full. */
const REDUCED_EFFORT = { features: 4, judgedRows: 200, screeningRows: 64, shortlist: 2 }
/** A model is costly if scoring a row takes more multiply-adds than this, as with 10,000 vectors or 100 classes. */
const COSTLY_OPERATIONS = 2e5
/** A plane through two numeric features has a column for each, and one extra column. See plane.ts. */
const PLANE_COLUMN_COUNT = 3

/** A number with no more distinct values than this looks like a category on an axis. */
const MAX_DISCRETE_VALUES = 5
/** A category with more levels than this cannot be read along an axis. */
const MAX_READABLE_LEVELS = 15
/** A category with too many levels gets the penalty of this many discrete axes. */
const UNREADABLE_DISCRETENESS = 5

const MAX_BORDERLINE_ROWS = 25
/** A plane needs this much fidelity to be the first picture. */
const MIN_FIDELITY = 0.5
/** The fidelity to subtract from each choice that makes a picture harder to read. */
const PENALTIES = { borderlineSlice: 0.1, principalPlane: 0.15, discreteAxis: 0.08 }

function isCostly({ svm }: Model): boolean {
  return planeCost(svm, PLANE_COLUMN_COUNT) > COSTLY_OPERATIONS
}

function effortFor(model: Model): typeof USUAL_EFFORT {
  return isCostly(model) ? REDUCED_EFFORT : USUAL_EFFORT
}

/** Returns the R² of the predictions on the plane against the rows' real predictions. */
function numberAgreement(real: Float64Array, onPlane: Float64Array): number {
  const mean = meanOf(real)
  const residualSquares = real.reduce((sum, value, at) => sum + (value - onPlane[at]) ** 2, 0)
  const totalSquares = real.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  return 1 - residualSquares / (totalSquares || 1)
}

/** Returns the balanced accuracy of the predictions on the plane, rescaled so that a constant prediction gets 0. */
function classAgreement(real: Float64Array, onPlane: Float64Array): number {
  const rowsByClass = Map.groupBy(real.keys(), (at) => real[at])
  let totalRecall = 0
  for (const members of rowsByClass.values())
    totalRecall += members.filter((at) => onPlane[at] === real[at]).length / members.length
  return (totalRecall - 1) / Math.max(1, rowsByClass.size - 1)
}

/** A plane, and where the sample's rows lie on it. */
interface Projection {
  plane: Plane
  positions: Positions
}

/**
 * Measures how well the model's output at the rows' positions on a plane matches the rows' real predictions. It is 1 if
 * they match fully, and 0 if the plane is no better than a blank picture. Classes count equally, however rare.
 */
async function measureFidelity(
  { model, predicted, sampledCount }: ScoredSample,
  { plane, positions }: Projection,
  maxRows: number,
  work: Work
): Promise<number> {
  const count = Math.min(sampledCount, maxRows)
  const evenlySpaced = Array.from({ length: count }, (_, at) => Math.floor((at * sampledCount) / count))
  const pick = (values: ArrayLike<number>): Float64Array =>
    Float64Array.from(evenlySpaced, (at) => values[at])
  const real = pick(predicted)
  const onPlane = new Float64Array(count)
  await scorePlane(plane, { x: pick(positions.x), y: pick(positions.y) }, work, (scores, first) =>
    onPlane.set(outcomesOf(model, scores), first)
  )
  return byTask(model.fittedTarget, {
    classify: () => classAgreement(real, onPlane),
    outliers: () => classAgreement(real, onPlane),
    regress: () => numberAgreement(real, onPlane)
  })
}

/** Returns the table rows that lie nearest to a boundary between classes: a twentieth of the sample, within limits. */
function borderlineRows({ model, rows, scores, predicted }: ScoredSample): number[] {
  const classCount = classesOf(model).length
  if (classCount === 0) return []
  const machineCount = model.svm.machines.length
  const cut = classCount === 2 ? cutScore(model) : 0
  const distances = Float64Array.from(rows, (_, at) =>
    Math.abs(
      classCount === 2
        ? scores[at] - cut
        : leadOverRivals(classCount, predicted[at], scores, at * machineCount)
    )
  )
  const count = Math.max(2, Math.min(MAX_BORDERLINE_ROWS, Math.round(rows.length / 20)))
  return [...rows.keys()]
    .sort((a, b) => distances[a] - distances[b])
    .slice(0, count)
    .map((at) => rows[at])
}

interface AxisCandidate {
  feature: Feature
  positions: Float64Array
  /** 0 for a continuous axis, and higher for an axis that is harder to read. */
  discreteness: number
}

interface SliceCandidate {
  x: AxisCandidate
  y: AxisCandidate
  through: number[]
  /** The values at which the other features are held. */
  record: FeatureValue[]
}

interface RatedSlice extends SliceCandidate {
  fidelity: number
  /** The fidelity minus the penalties. */
  rating: number
}

function discretenessOf(feature: Feature, positions: Float64Array): number {
  const valueCount = new Set(positions).size
  if (feature.type === 'category') return valueCount > MAX_READABLE_LEVELS ? UNREADABLE_DISCRETENESS : 1
  return valueCount <= MAX_DISCRETE_VALUES ? 1 : 0
}

/** Lists every pair of the features, once through typical values and once through any borderline rows. */
function candidateSlices(sample: ScoredSample, names: string[], borderline: number[]): SliceCandidate[] {
  const axes = names.map((name): AxisCandidate => {
    const feature = axisFeatureNamed(sample, name)
    const positions = positionsOn(sample, feature)
    return { feature, positions, discreteness: discretenessOf(feature, positions) }
  })
  // The more continuous feature of a pair takes the horizontal axis.
  const pairs = axes.flatMap((first, index) =>
    axes.slice(index + 1).map((second) => [first, second].sort((a, b) => a.discreteness - b.discreteness))
  )
  const anchors = borderline.length > 0 ? [[], borderline] : [[]]
  return anchors.flatMap((through) => {
    const record = sliceRecord(sample, { through, moved: [] })
    return pairs.map(([x, y]) => ({ x, y, through, record }))
  })
}

/** Rates each slice on at most `maxRows` rows, and returns the best first. */
async function rankSlices(
  sample: ScoredSample,
  slices: SliceCandidate[],
  maxRows: number,
  work: Work
): Promise<RatedSlice[]> {
  const rated: RatedSlice[] = []
  for (const [index, slice] of slices.entries()) {
    const { x, y, through, record } = slice
    const plane = slicePlane(sample, record, [x.feature, y.feature])
    const positions = { x: x.positions, y: y.positions }
    const progress = index / slices.length
    const sliceWork = stage(work, progress, progress, 'Choosing the axes')
    const fidelity = await measureFidelity(sample, { plane, positions }, maxRows, sliceWork)
    const anchorPenalty = through.length > 0 ? PENALTIES.borderlineSlice : 0
    const penalty = anchorPenalty + PENALTIES.discreteAxis * (x.discreteness + y.discreteness)
    rated.push({ ...slice, fidelity, rating: fidelity - penalty })
  }
  return rated.sort((a, b) => b.rating - a.rating)
}

async function bestSlice(
  sample: ScoredSample,
  names: string[],
  borderline: number[],
  work: Work
): Promise<RatedSlice> {
  const effort = effortFor(sample.model)
  let slices = candidateSlices(sample, names.slice(0, effort.features), borderline)
  if (isCostly(sample.model)) {
    const screened = await rankSlices(sample, slices, REDUCED_EFFORT.screeningRows, work)
    slices = screened.slice(0, REDUCED_EFFORT.shortlist)
  }
  const [best] = await rankSlices(sample, slices, effort.judgedRows, work)
  return best
}

async function principalPlaneFidelity(sample: ScoredSample, work: Work): Promise<number> {
  const components = await componentsOf(sample, work)
  const projection = { plane: principalPlane(sample, components), positions: projectRows(sample, components) }
  return measureFidelity(sample, projection, effortFor(sample.model).judgedRows, work)
}

async function choosePlane(sample: ScoredSample, work: Work): Promise<Opening> {
  const { model, table, target } = sample
  const names = model.preparation.features.filter(({ type }) => type !== 'text').map(({ name }) => name)
  const hasText = names.length < model.preparation.features.length
  if (names.length <= 2 || hasText) {
    // Two features show the whole model, and no plane shows a text, so there is nothing to search for.
    const view = hasText ? exactViews[target.task] : 'features'
    return { view, x: names[0] ?? '', y: names[1] ?? null, through: [], borderline: [], features: names }
  }

  const nameSet = new Set(names)
  const columns = table.columns.filter(({ name }) => nameSet.has(name))
  const ranking = await rankByRelevance(columns, { table, target, rows: model.data.trainingRows }, work)
  const features = ranking.columns.map(({ name }) => name)
  const borderline = borderlineRows(sample)
  const slice = await bestSlice(sample, features, borderline, work)
  const principalFidelity = await principalPlaneFidelity(sample, work)

  const bestPlane: { view: ViewKind; fidelity: number } =
    principalFidelity > slice.fidelity + PENALTIES.principalPlane
      ? { view: 'principal', fidelity: principalFidelity }
      : { view: 'features', fidelity: slice.fidelity }
  const showsPlane = classesOf(model).length > 2 || bestPlane.fidelity >= MIN_FIDELITY
  const view = showsPlane ? bestPlane.view : exactViews[target.task]
  return {
    view,
    x: slice.x.feature.name,
    y: slice.y.feature.name,
    through: slice.through,
    borderline,
    features
  }
}

/** A model over time opens on its predictions over time. It still gets axes, for the user who turns to its features. */
export async function chooseOpening(sample: ScoredSample, work: Work): Promise<Opening> {
  const opening = await choosePlane(sample, work)
  return timeColumnOf(sample.model) === null ? opening : { ...opening, view: 'time' }
}
