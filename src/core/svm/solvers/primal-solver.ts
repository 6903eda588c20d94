import type { Matrix } from '../../numeric/matrix'
import { type StoppingRule, type SolvedMachine, type Start } from './solved-machine'
import { inseparableError, narrowestMargin, widestMargin } from './inseparable'
import { InteriorPoint, type Resumption } from './interior-point'
import { solveByNewton } from './newton-solver'
import { certifyIterate, type CertifiedIterate, toPrimalMachine, type PrimalProblem } from './primal-iterate'
import { refuseOverflow } from '../kernel'
import { dot, approximateCentre, writeCentredRows, type CentredRows } from '../linear'
import type { Program } from '../formulations/program'
import type { Heap } from '../simd/heap'
import type { Resumable } from '../steps'
import type { ExitReason } from '../svm'

const maxSteps = 400
/** The minimum number of steps before halting, so that every machine has a boundary. */
const stepsBeforeHalt = 3
/** Below this relative μ the support vectors can usually be identified, so the method tries `roundToBounds`. */
const muForRounding = 1e-11
/** Below this relative μ, further steps bring no improvement. */
const smallestMu = 1e-24

/**
 * Solves the primal of program.ts for a linear kernel, f(x) = θ·x + θ₀, in O(nd + d²) memory. The hinge loss
 * goes to the interior-point method, and the squared loss to Newton's method.
 *
 * @param matrix The whole training matrix, of which `program` lists the machine's rows. Its columns must be dense.
 * @param start An earlier fit. The interior-point method uses only one that was interrupted.
 */
export function* solvePrimal(
  { heap, matrix }: { heap: Heap; matrix: Matrix },
  program: Program,
  start: Start | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const data = { matrix, rows: program.rows, origin: approximateCentre(matrix) }
  const problem = { heap, data, program, stopping }
  if (program.loss === 'hinge') return yield* solveByInteriorPoint(problem, start)
  const top = heap.top
  const fit = yield* solveByNewton(problem, start)
  if (fit.exit !== 'stalled') return fit
  // Newton's method stalls where C is so large that the slacks are lost in rounding. Both losses then have the
  // optimum of a hard margin, which the interior-point method finds. The certificate still checks the result
  // against the squared loss.
  heap.top = top
  const fallback = yield* solveByInteriorPoint(problem, null)
  return fallback.exit === 'converged' ? fallback : fit
}

function* solveByInteriorPoint(problem: PrimalProblem, start: Start | null): Resumable<SolvedMachine> {
  const { heap, data, program, stopping } = problem
  const method = new InteriorPoint(heap, program, data.matrix.columns)
  const spreads = yield* writeCentredRows(data, method.system.rows, method.system.width)
  refuseOverflow({ kind: 'linear' }, dot(spreads, spreads))
  yield* method.begin(resumptionOf(start, program, data))
  const finish = (certified: CertifiedIterate, exit: ExitReason): SolvedMachine =>
    toPrimalMachine(problem, certified, { steps: method.steps, exit })

  let best: CertifiedIterate | null = null
  for (;;) {
    stopping.monitor.observe(method.steps, () => method.objectives())
    if (program.hard) checkSeparable(method, program, spreads)
    const halt = method.steps >= stepsBeforeHalt ? stopping.monitor.halt() : null
    if (halt) {
      const iterate = { beta: method.beta(), weightsAndBias: method.system.point, interrupted: true }
      return finish(yield* certifyIterate(problem, iterate), halt)
    }
    const isExhausted = method.steps >= maxSteps || method.relativeMu < smallestMu
    const hasStepped = isExhausted ? false : yield* method.step()
    if (hasStepped && method.relativeMu > muForRounding) continue
    const { beta, point } = yield* method.roundToBounds()
    const certified = yield* certifyIterate(problem, { beta, weightsAndBias: point, interrupted: false })
    if (certified.assessment.certificate.verdict === 'optimal') return finish(certified, 'converged')
    if (!best || certified.assessment.certificate.gap < best.assessment.certificate.gap) best = certified
    if (!hasStepped) return finish(best, 'stalled')
    yield* method.refactor()
  }
}

/**
 * Returns the point from which to resume an interrupted fit. Returns null for a finished fit, because it lies
 * on the bounds, where an interior-point method starts badly.
 */
function resumptionOf(start: Start | null, { hard }: Program, { origin }: CentredRows): Resumption | null {
  if (!start?.interrupted || hard || start.interrupted.weights.length !== origin.length) return null
  const { weights, bias, absoluteGap } = start.interrupted
  return absoluteGap > 0 ? { weights, bias: bias + dot(weights, origin), absoluteGap } : null
}

/**
 * Throws if no hard margin exists. Separability does not depend on the columns' units, so each column is
 * divided by its spread.
 */
function checkSeparable(method: InteriorPoint, program: Program, spreads: Float64Array): void {
  const unitless = method.dualPoint.map((value, column) => value / (spreads[column] || 1))
  const widest = widestMargin(method.dualLinear, dot(unitless, unitless), 1)
  if (widest <= narrowestMargin) throw inseparableError(program.rows, method.beta(), widest)
}
