import type { Matrix } from '../../numeric/matrix'
import { certify, type Assessment } from './certificate'
import { solvedMachine, type StoppingRule, type SolvedMachine, type Start } from './solved-machine'
import { inseparable, narrowestMargin, widestMargin } from './inseparable'
import { InteriorPoint, type Resumption } from './interior-point'
import { refuseOverflow } from '../kernel'
import { dot, inRuns, middleOf, scoreRows, weightsOf, type CentredRows } from '../linear'
import { clipToBounds, type Program } from '../formulations/program'
import type { Heap } from '../simd/heap'
import type { Resumable } from '../steps'
import type { ExitReason } from '../svm'

const maxSteps = 400
/** The blur at which the support vectors usually stand out, and the one past which nothing improves. */
const sharp = 1e-11
const sharpest = 1e-24

/** A candidate for the answer, as the certificate found it. */
interface Attempt {
  weights: Float64Array
  assessment: Assessment
}

/** Solves a linear problem in the primal, in O(nd + d²) memory. */
export function* solvePrimal(
  heap: Heap,
  matrix: Matrix,
  program: Program,
  start: Start | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const data = { matrix, rows: program.rows, origin: middleOf(matrix) }
  const method = new InteriorPoint(heap, program, matrix.columns)
  const spreads = yield* loadRows(data, method)
  refuseOverflow({ kind: 'linear' }, dot(spreads, spreads))
  yield* method.begin(resumptionOf(start, program, data))
  const finish = ({ weights, assessment }: Attempt, exit: ExitReason): SolvedMachine => {
    assessment.bias -= dot(weights, data.origin)
    return solvedMachine(program, assessment, { weights, solver: 'primal', steps: method.steps, exit })
  }

  let best: Attempt | null = null
  for (;;) {
    stopping.monitor.observe(method.steps, () => method.objectives())
    if (program.hard) checkSeparable(method, program, spreads)
    const halt = method.steps >= 3 && stopping.monitor.halt()
    if (halt)
      return finish(
        yield* assess(heap, data, program, method.beta(), method.system.point, stopping, true),
        halt
      )
    const spent = method.steps >= maxSteps || method.blur < sharpest || !(yield* method.step())
    if (!spent && method.blur > sharp) continue
    const { beta, point } = yield* method.settle()
    const attempt = yield* assess(heap, data, program, beta, point, stopping, false)
    if (attempt.assessment.certificate.verdict === 'optimal') return finish(attempt, 'converged')
    if (!best || attempt.assessment.certificate.gap < best.assessment.certificate.gap) best = attempt
    if (spent) return finish(best, 'stalled')
    yield* method.carryOn()
  }
}

/** Returns each column's furthest value from the origin. */
function* loadRows(data: CentredRows, { system }: InteriorPoint): Resumable<Float64Array> {
  const { rows, origin } = data
  const { values, columns } = data.matrix
  const { rows: cells, width } = system
  const spreads = new Float64Array(columns)
  yield* inRuns(data, (from, to) => {
    for (let row = from; row < to; row++) {
      for (let column = 0, at = rows[row] * columns; column < columns; column++, at++) {
        const cell = (cells[row * width + column] = values[at] - origin[column])
        if (Math.abs(cell) > spreads[column]) spreads[column] = Math.abs(cell)
      }
    }
  })
  return spreads
}

/** A finished fit lies on the bounds, which is the worst place for this method to start. */
function resumptionOf(start: Start | null, { hard }: Program, { origin }: CentredRows): Resumption | null {
  if (!start?.interrupted || hard || start.interrupted.weights.length !== origin.length) return null
  const { weights, bias, difference } = start.interrupted
  return difference > 0 ? { weights, bias: bias + dot(weights, origin), difference } : null
}

/** Whether rows can be separated does not depend on the columns' units, so the margin is measured without them. */
function checkSeparable(method: InteriorPoint, program: Program, spreads: Float64Array): void {
  const unitless = method.dualPoint.map((value, column) => value / (spreads[column] || 1))
  const widest = widestMargin(method.gain, dot(unitless, unitless), 1)
  if (widest <= narrowestMargin) throw inseparable(program.rows, method.beta(), widest)
}

/** Certifies (θ, θ₀) and β from the training matrix itself. Only an interrupted fit keeps its own θ₀. */
function* assess(
  heap: Heap,
  data: CentredRows,
  program: Program,
  beta: Float64Array,
  point: Float64Array,
  { tolerance }: StoppingRule,
  interrupted: boolean
): Resumable<Attempt> {
  const weights = point.slice(0, data.matrix.columns)
  clipToBounds(program, beta)
  const dualWeights = yield* weightsOf(data, beta)
  const scores = new Float64Array(beta.length)
  yield* scoreRows(data, weights, scores)
  const bias = interrupted ? point[weights.length] : undefined
  const solution = { beta, scores, primal: { weights, dualWeights, bias } }
  const assessment = certify(heap, program, solution, tolerance, true)
  return { weights, assessment }
}
