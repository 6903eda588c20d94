// Finds a model's regions and lines on a plane, by scoring a grid over the part that is in view.
import type { Axis, Range, Viewport } from '../numeric/axis'
import type { Model } from '../pipeline/model'
import { byTask } from '../tasks/by-task'
import { scoreFromValue } from '../tasks/fitted-target'
import { stage, type Work } from '../work'
import { type NodeGrid, nodesOf } from './contour'
import { classesOf, cutScore, outcomesOf } from './decision'
import type { Shapes } from './picture'
import { type Plane, scoresAt } from './plane'
import { scoresForLevels } from './refine'
import { bandShapes, frontierShapes, type ScoreGrid, twoClassShapes } from './score-shapes'
import { tubeOf, tubeShapes } from './tube'
import { winnerShapes } from './winner-shapes'

/** A plane of the model, with the axes and the viewport of the chart that shows it. */
export interface PlaneFrame {
  plane: Plane
  x: Axis
  y: Axis
  /** True if the y axis is the target, and the model varies along x alone. */
  alongX: boolean
  viewport: Viewport
  /** Among many classes, the two whose margins are drawn. */
  pair: [number, number] | null
  /** The values at which a regression's bands of colour meet. */
  bandEdges: number[]
}

/**
 * The number of grid cells along each axis. `xOnly` applies if the model varies along x alone. On a chart of usual
 * size, a cell is about six pixels wide.
 */
const CELLS = { x: 136, y: 80, xOnly: 480 }
/** If a grid costs more multiply-adds than this, a coarser draft is drawn first. */
const DRAFT_ABOVE = 6e8
const DRAFT_COARSENING = 3
/**
 * On a category axis, each level has a lane one unit wide. Its two nodes lie this far from its centre, just inside its
 * sides, so that regions change sharply between levels.
 */
const LANE_HALF_WIDTH = 0.4999

function coordinates({ levels }: Axis, [from, to]: Range, cells: number): Float64Array {
  if (levels)
    return Float64Array.from(levels.flatMap((_, lane) => [lane - LANE_HALF_WIDTH, lane + LANE_HALF_WIDTH]))
  const steps = Math.max(1, Math.round(cells))
  return Float64Array.from({ length: steps + 1 }, (_, step) => from + (step / steps) * (to - from))
}

export function gridFor({ x, y, alongX, viewport }: PlaneFrame, fineness = 1): NodeGrid {
  return {
    x: coordinates(x, viewport.x, fineness * (alongX ? CELLS.xOnly : CELLS.x)),
    y: alongX ? Float64Array.from(viewport.y) : coordinates(y, viewport.y, fineness * CELLS.y)
  }
}

/** Returns the model's regions and lines. If they are slow to compute, `onDraft` first receives a coarse version. */
export async function planeShapes(
  model: Model,
  frame: PlaneFrame,
  work: Work,
  onDraft?: (shapes: Shapes) => void
): Promise<Shapes> {
  const grid = gridFor(frame)
  const cost = frame.plane.cost * grid.x.length * grid.y.length
  if (onDraft && cost > DRAFT_ABOVE) {
    const coarseGrid = gridFor(frame, 1 / DRAFT_COARSENING)
    onDraft(await shapesOn(model, frame, coarseGrid, stage(work, 0, 0)))
  }
  return shapesOn(model, frame, grid, work)
}

/** Scores one machine on a grid, exactly enough to trace the contours at `levels`. */
async function scoreGrid(
  { plane, x, y, alongX }: PlaneFrame,
  grid: NodeGrid,
  levels: number[],
  work: Work
): Promise<ScoreGrid> {
  const isContinuous = !alongX && !x.levels && !y.levels
  const scores = isContinuous
    ? await scoresForLevels(plane, grid, levels, work)
    : await scoresAt(plane, nodesOf(grid), work)
  return { ...grid, scores }
}

function shapesOn(model: Model, frame: PlaneFrame, grid: NodeGrid, work: Work): Promise<Shapes> {
  return byTask(model.fittedTarget, {
    async classify() {
      if (classesOf(model).length > 2)
        return winnerShapes({ rule: model, plane: frame.plane, grid }, frame.pair, work)
      const cut = cutScore(model)
      return twoClassShapes(await scoreGrid(frame, grid, [-1, 1, cut], work), cut)
    },
    async outliers() {
      const cut = cutScore(model)
      return frontierShapes(await scoreGrid(frame, grid, [cut], work), cut)
    },
    async regress(fittedTarget) {
      if (frame.alongX) {
        const scores = await scoresAt(frame.plane, nodesOf(grid), work)
        // Both rows of the grid have the same scores, so the curve takes only the first.
        const predicted = outcomesOf(model, scores).subarray(0, grid.x.length)
        return tubeShapes(grid.x, predicted, tubeOf(model, fittedTarget))
      }
      const levels = frame.bandEdges.map((edge) => scoreFromValue(fittedTarget, edge))
      return bandShapes(await scoreGrid(frame, grid, levels, work), levels)
    }
  })
}
