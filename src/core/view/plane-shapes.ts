import type { Axis, Range, Viewport } from '../numeric/axis'
import type { Model } from '../pipeline/model'
import { byTask, hasClasses } from '../tasks/by-task'
import type { FittedNumber } from '../tasks/fitted-target'
import { stage, type Work } from '../work'
import { type Grid, nodesOf } from './contour'
import { classesOf, cutScore, outcomesOf } from './decision'
import type { Path, Shapes } from './picture'
import { type Plane, scoresAt } from './plane'
import { scoresForLevels } from './refine'
import { bandShapes, twoClassShapes } from './score-shapes'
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
    regress: ({ shift, scale }) => bandEdges.map((edge) => (edge - shift) / scale)
  })
  const scores = await (alongX || x.levels || y.levels
    ? scoresAt(plane, nodesOf(grid), work)
    : scoresForLevels(plane, grid, levels, work))
  if (hasClasses(fittedTarget)) return twoClassShapes({ ...grid, scores }, cutScore(model))
  return alongX
    ? tubeShapes(grid.x, outcomesOf(model, scores), tubeRadius(model, fittedTarget))
    : bandShapes({ ...grid, scores }, levels)
}

/** ε in the target's units. */
export function tubeRadius({ settings }: Model, { scale }: FittedNumber): number {
  return settings.epsilon * scale
}

/** A curve, and the tube that reaches `radius` above and below it. */
export function tubeShapes(x: ArrayLike<number>, y: ArrayLike<number>, radius: number): Shapes {
  const shifted = (shift: number): number[][] => Array.from(x, (across, at) => [across, y[at] + shift])
  const pathOf = (points: number[][]): Path => Float64Array.from(points.flat())
  return {
    fills: [{ group: 0, tint: 'deep', rings: [pathOf([...shifted(radius), ...shifted(-radius).reverse()])] }],
    lines: [
      { kind: 'margin', paths: radius > 0 ? [pathOf(shifted(radius)), pathOf(shifted(-radius))] : [] },
      { kind: 'boundary', paths: [pathOf(shifted(0))] }
    ],
    names: []
  }
}
