import type { Matrix } from '../../numeric/matrix'
import { type StoppingRule, type SolvedMachine, type Start } from './solved-machine'
import { inseparable, narrowestMargin, widestMargin } from './inseparable'
import { InteriorPoint, type Resumption } from './interior-point'
import { solveByNewton } from './newton-solver'
import { assessPrimal, type Attempt, machineFrom, type PrimalProblem } from './primal-attempt'
import { refuseOverflow } from '../kernel'
import { dot, middleOf, writeCentredRows, type CentredRows } from '../linear'
import type { Program } from '../formulations/program'
import type { Heap } from '../simd/heap'
import type { Resumable } from '../steps'
import type { ExitReason } from '../svm'

const maxSteps = 400
/** The blur at which the support vectors usually stand out, and the one past which nothing improves. */
const sharp = 1e-11
const sharpest = 1e-24

/**
 * Solves a linear problem in the primal, in O(nd + d²) memory: by the interior-point method under the hinge loss, and
 * by Newton's method under the squared loss.
 */
export function* solvePrimal(
  heap: Heap,
  matrix: Matrix,
  program: Program,
  start: Start | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const data = { matrix, rows: program.rows, origin: middleOf(matrix) }
  const problem = { heap, data, program, stopping }
  if (program.loss === 'hinge') return yield* solveByInteriorPoint(problem, start)
  const top = heap.top
  const fit = yield* solveByNewton(problem, start)
  if (fit.exit !== 'stalled') return fit
  // Newton's method stalls where C is so large that the slacks are lost in rounding. Both losses then have the optimum of
  // a hard margin, which the interior-point method finds. The certificate still judges it by the squared loss.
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
  const finish = (attempt: Attempt, exit: ExitReason): SolvedMachine =>
    machineFrom(problem, attempt, { steps: method.steps, exit })

  let best: Attempt | null = null
  for (;;) {
    stopping.monitor.observe(method.steps, () => method.objectives())
    if (program.hard) checkSeparable(method, program, spreads)
    const halt = method.steps >= 3 && stopping.monitor.halt()
    if (halt)
      return finish(
        yield* assessPrimal(problem, { beta: method.beta(), point: method.system.point, interrupted: true }),
        halt
      )
    const spent = method.steps >= maxSteps || method.blur < sharpest || !(yield* method.step())
    if (!spent && method.blur > sharp) continue
    const { beta, point } = yield* method.settle()
    const attempt = yield* assessPrimal(problem, { beta, point, interrupted: false })
    if (attempt.assessment.certificate.verdict === 'optimal') return finish(attempt, 'converged')
    if (!best || attempt.assessment.certificate.gap < best.assessment.certificate.gap) best = attempt
    if (spent) return finish(best, 'stalled')
    yield* method.carryOn()
  }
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
