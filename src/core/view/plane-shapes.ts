import type { Axis, Range, Viewport } from '../numeric/axis'
import { epsilonOf, type Model } from '../pipeline/model'
import { byTask, findsOutliers, hasClasses } from '../tasks/by-task'
import { asSolved, type FittedNumber, scoreOf } from '../tasks/fitted-target'
import { stage, type Work } from '../work'
import { type Grid, nodesOf } from './contour'
import { classesOf, cutScore, outcomesOf } from './decision'
import type { Path, Shapes } from './picture'
import { type Plane, scoresAt } from './plane'
import { scoresForLevels } from './refine'
import { bandShapes, frontierShapes, twoClassShapes } from './score-shapes'
import { winnerShapes } from './winner-shapes'

/** A plane of the model, and how a chart looks at it. */
export interface PlaneFrame {
  plane: Plane
  x: Axis
  y: Axis
  /** The y axis is the target, and the model varies along x alone. */
  alongX: boolean
  viewport: Viewport
  pair: [number, number] | null
  /** Regression: where its bands of colour part. */
  bandEdges: number[]
}

/** Cells across and up. On a chart of usual size a cell is about six pixels wide. */
const CELLS = { x: 136, y: 80, alone: 480 }
/** A grid that costs more multiply-adds than this is worth a coarser draft first. */
const DRAFT_ABOVE = 6e8
const DRAFT_COARSENING = 3
/** A lane's two nodes lie just inside its sides, so that regions step where the level changes. */
const LANE_REACH = 0.4999

function coordinates({ levels }: Axis, [from, to]: Range, cells: number): Float64Array {
  if (levels) return Float64Array.from(levels.flatMap((_, lane) => [lane - LANE_REACH, lane + LANE_REACH]))
  const steps = Math.max(1, Math.round(cells))
  return Float64Array.from({ length: steps + 1 }, (_, step) => from + (step / steps) * (to - from))
}

export function gridFor({ x, y, alongX, viewport }: PlaneFrame, fineness = 1): Grid {
  return {
    x: coordinates(x, viewport.x, fineness * (alongX ? CELLS.alone : CELLS.x)),
    y: alongX ? Float64Array.from(viewport.y) : coordinates(y, viewport.y, fineness * CELLS.y)
  }
}

/** The model's regions and lines. Where they are slow to find, `onDraft` gets coarser ones first. */
export async function planeShapes(
  model: Model,
  frame: PlaneFrame,
  work: Work,
  onDraft?: (shapes: Shapes) => void
): Promise<Shapes> {
  const grid = gridFor(frame)
  if (onDraft && frame.plane.cost * grid.x.length * grid.y.length > DRAFT_ABOVE) {
    onDraft(await shapesOn(model, frame, gridFor(frame, 1 / DRAFT_COARSENING), stage(work, 0, 0)))
  }
  return shapesOn(model, frame, grid, work)
}

async function shapesOn(
  model: Model,
  { plane, x, y, alongX, pair, bandEdges }: PlaneFrame,
  grid: Grid,
  work: Work
): Promise<Shapes> {
  const { fittedTarget } = model
  if (classesOf(model).length > 2) return winnerShapes(model, plane, grid, pair, work)
  const levels = byTask(fittedTarget, {
    classify: () => [-1, 1, cutScore(model)],
    outliers: () => [cutScore(model)],
    regress: (fitted) => bandEdges.map((edge) => scoreOf(fitted, edge))
  })
  const scores = await (alongX || x.levels || y.levels
    ? scoresAt(plane, nodesOf(grid), work)
    : scoresForLevels(plane, grid, levels, work))
  if (hasClasses(fittedTarget)) return twoClassShapes({ ...grid, scores }, cutScore(model))
  if (findsOutliers(fittedTarget)) return frontierShapes({ ...grid, scores }, cutScore(model))
  return alongX
    ? tubeShapes(grid.x, outcomesOf(model, scores), tubeOf(model, fittedTarget))
    : bandShapes({ ...grid, scores }, levels)
}

/** How far the ε tube reaches below and above a prediction, in the target's units. With a logged target it widens. */
export type Tube = (predicted: number) => [below: number, above: number]

export function tubeOf(model: Model, fitted: FittedNumber): Tube {
  const { scale, log } = asSolved(fitted)
  const radius = epsilonOf(model) * scale
  return (predicted) => {
    // The tube lies around what the solver fitted, which a factor for the total has moved the prediction from.
    const solved = predicted / (fitted.totalFactor ?? 1)
    const size = log ? Math.max(0, solved + log.offset) : 0
    const below = log ? -size * Math.expm1(-radius) : radius
    const above = log ? size * Math.expm1(radius) : radius
    return [below + (predicted - solved), above - (predicted - solved)]
  }
}

/** A curve, and the tube around it. `predicted` is what the model predicts at each point, if that is not y. */
export function tubeShapes(x: ArrayLike<number>, y: ArrayLike<number>, tube: Tube, predicted = y): Shapes {
  const reaches = Array.from(predicted, tube)
  const shifted = (side: -1 | 0 | 1): number[][] =>
    Array.from(x, (across, at) => [across, y[at] + side * reaches[at][Number(side > 0)]])
  const hasWidth = reaches.some(([, above]) => above > 0)
  const pathOf = (points: number[][]): Path => Float64Array.from(points.flat())
  return {
    fills: [{ group: 0, tint: 'deep', rings: [pathOf([...shifted(1), ...shifted(-1).reverse()])] }],
    lines: [
      { kind: 'margin', paths: hasWidth ? [pathOf(shifted(1)), pathOf(shifted(-1))] : [] },
      { kind: 'boundary', paths: [pathOf(shifted(0))] }
    ],
    names: []
  }
}
