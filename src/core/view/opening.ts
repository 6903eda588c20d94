// Chooses a model's first picture: the plane on which the rows' own predictions are best kept.
import type { Feature } from '../features/preparation'
import type { Model } from '../pipeline/model'
import { rankByRelevance } from '../relevance/relevance'
import { isRegression, type SupervisedTask } from '../tasks/by-task'
import { stage, type Work } from '../work'
import { classesOf, cutScore, leadOf, outcomesOf } from './decision'
import type { ViewKind } from './picture'
import { type Plane, planeCost, type Positions, scorePlane } from './plane'
import { componentsOf, principalPlane, projectRows } from './principal-plane'
import type { ScoredSample } from './scored-sample'
import { featureNamed, positionsOn, slicePlane, sliceRecord } from './slice'

export interface Opening {
  view: ViewKind
  x: string
  y: string | null
  /** Rows for the slice to pass through; none where typical values serve. */
  through: number[]
  /** The rows nearest to a boundary. A slice through their middle is rarely empty. */
  borderline: number[]
  /** The most relevant first. */
  features: string[]
}

/** For a model that no plane shows well. */
const exactViews: Record<SupervisedTask, ViewKind> = { classify: 'margin', regress: 'predicted' }
const CANDIDATE_FEATURES = 6
/** A number with no more values than this is like a category, as an axis. */
const MOST_STEPS = 5
/** A category with more levels than this cannot be read along an axis, and counts as this many stepped axes. */
const MOST_LEVELS = 15
const CROWDED = 5
const JUDGED_ROWS = 400
/** The multiply-adds of a row's scores from which a model is costly to judge, as with 10,000 vectors or 100 classes. */
const COSTLY = 2e5
/** Then fewer features are tried, and a few rows choose the slices that more rows judge. */
const FRUGAL = { features: 4, screeningRows: 64, shortlist: 2, judgedRows: 200 }
const BORDERLINE_ROWS = 25
/** Of fidelity: what a plane needs to open a model, and how much better a less plain choice must be. */
const ENOUGH = 0.5
const PLAINNESS = { typicalValues: 0.1, ownFeatures: 0.15, continuousAxis: 0.08 }

function isCostly({ svm }: Model): boolean {
  return planeCost(svm, 3) > COSTLY
}

/**
 * How well the model's output at the rows' places on a plane matches the rows' own predictions: 1 if
 * fully, and 0 if no better than a blank picture. Classes count equally, however rare.
 */
async function fidelity(
  { model, predicted, drawn }: ScoredSample,
  plane: Plane,
  all: Positions,
  work: Work,
  most = isCostly(model) ? FRUGAL.judgedRows : JUDGED_ROWS
): Promise<number> {
  const count = Math.min(drawn, most)
  const judged = Array.from({ length: count }, (_, at) => Math.floor((at * drawn) / count))
  const pick = (values: ArrayLike<number>): Float64Array => Float64Array.from(judged, (at) => values[at])
  const own = pick(predicted)
  const onPlane = new Float64Array(count)
  await scorePlane(plane, { x: pick(all.x), y: pick(all.y) }, work, (scores, first) =>
    onPlane.set(outcomesOf(model, scores), first)
  )
  if (isRegression(model.fittedTarget)) {
    const mean = own.reduce((sum, value) => sum + value, 0) / count
    const squares = (from: (at: number) => number): number =>
      own.reduce((sum, value, at) => sum + (value - from(at)) ** 2, 0)
    return 1 - squares((at) => onPlane[at]) / (squares(() => mean) || 1)
  }
  const classes = [...Map.groupBy(own.keys(), (at) => own[at]).values()]
  const recalls = classes.reduce(
    (sum, members) => sum + members.filter((at) => onPlane[at] === own[at]).length / members.length,
    0
  )
  return (recalls - 1) / Math.max(1, classes.length - 1)
}

function borderlineRows({ model, rows, scores, predicted }: ScoredSample): number[] {
  const classCount = classesOf(model).length
  const machines = model.svm.machines.length
  if (classCount === 0) return []
  const cut = classCount === 2 ? cutScore(model) : 0
  const distances = Float64Array.from(rows, (_, at) =>
    Math.abs(classCount === 2 ? scores[at] - cut : leadOf(classCount, predicted[at], scores, at * machines))
  )
  const count = Math.max(2, Math.min(BORDERLINE_ROWS, Math.round(rows.length / 20)))
  return [...rows.keys()]
    .sort((a, b) => distances[a] - distances[b])
    .slice(0, count)
    .map((at) => rows[at])
}

interface SliceCandidate {
  axes: Feature[]
  through: number[]
  fidelity: number
  merit: number
}

async function bestSlice(
  sample: ScoredSample,
  names: string[],
  borderline: number[],
  work: Work
): Promise<SliceCandidate> {
  const costly = isCostly(sample.model)
  const features = names.slice(0, costly ? FRUGAL.features : CANDIDATE_FEATURES).map((name) => {
    const feature = featureNamed(sample, name)
    const positions = positionsOn(sample, feature)
    const steps = new Set(positions).size
    return {
      feature,
      positions,
      stepped: feature.type === 'category' ? (steps > MOST_LEVELS ? CROWDED : 1) : Number(steps <= MOST_STEPS)
    }
  })
  const pairs = features.flatMap((first, at) =>
    features.slice(at + 1).map((second) => [first, second].sort((a, b) => a.stepped - b.stepped))
  )
  const anchors = borderline.length > 0 ? [[], borderline] : [[]]
  const all = anchors.flatMap((through) => {
    const record = sliceRecord(sample, { through, moved: [] })
    return pairs.map(([across, up]) => ({ through, record, across, up }))
  })
  async function ranked(
    slices: typeof all,
    rows?: number
  ): Promise<((typeof all)[number] & SliceCandidate)[]> {
    const judged = []
    for (const [place, slice] of slices.entries()) {
      const { through, record, across, up } = slice
      const axes = [across.feature, up.feature]
      const done = place / slices.length
      const kept = await fidelity(
        sample,
        slicePlane(sample, record, axes),
        { x: across.positions, y: up.positions },
        stage(work, done, done, 'Choosing the axes'),
        rows
      )
      const handicap =
        (through.length > 0 ? PLAINNESS.typicalValues : 0) +
        PLAINNESS.continuousAxis * (across.stepped + up.stepped)
      judged.push({ ...slice, axes, fidelity: kept, merit: kept - handicap })
    }
    return judged.sort((a, b) => b.merit - a.merit)
  }
  const shortlist = costly ? (await ranked(all, FRUGAL.screeningRows)).slice(0, FRUGAL.shortlist) : all
  return (await ranked(shortlist))[0]
}

export async function chooseOpening(sample: ScoredSample, work: Work): Promise<Opening> {
  const { model, table, target } = sample
  const names = model.preparation.features.filter(({ type }) => type !== 'text').map(({ name }) => name)
  const hasText = names.length < model.preparation.features.length
  if (names.length <= 2 || hasText)
    return {
      view: hasText ? exactViews[target.task] : 'features',
      x: names[0] ?? '',
      y: names[1] ?? null,
      through: [],
      borderline: [],
      features: names
    }

  const used = new Set(names)
  const columns = table.columns.filter(({ name }) => used.has(name))
  const ranking = await rankByRelevance(table, columns, target, model.data.trainingRows, work)
  const features = ranking.columns.map(({ name }) => name)
  const borderline = borderlineRows(sample)
  const slice = await bestSlice(sample, features, borderline, work)
  const components = await componentsOf(sample, work)
  const principalAxes = principalPlane(sample, components)
  const principal = await fidelity(sample, principalAxes, projectRows(sample, components), work)

  const plane = principal > slice.fidelity + PLAINNESS.ownFeatures ? 'principal' : 'features'
  const telling =
    classesOf(model).length > 2 || (plane === 'principal' ? principal : slice.fidelity) >= ENOUGH
  const view = telling ? plane : exactViews[target.task]
  return { view, x: slice.axes[0].name, y: slice.axes[1].name, through: slice.through, borderline, features }
}
