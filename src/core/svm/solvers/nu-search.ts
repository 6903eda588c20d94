import { betaMass, massTolerance } from '../formulations/nu'
import { type NuConstraint, type Program, scaledBounds } from '../formulations/program'
import type { Resumable } from '../steps'

const maxSolves = 40
/** The search ends once the two ends of its bracket are this close, relative to ε or C. */
const narrowestBracket = 1e-9

/** The solution at one value of the parameter, which is ε for a tube and log C for a margin. */
interface Probe {
  parameter: number
  beta: Float64Array
  /** The relative excess of Σ |β| over the value that ν requires. It falls as the parameter rises. */
  excess: number
}

/**
 * Solves a ν program with a solver that does not support ν, by finding the ε or C at which Σ |β| = mass. It
 * doubles its stride until the root is bracketed, and then narrows the bracket. β is piecewise linear in ε or
 * C, so the result is interpolated between the two ends of the bracket.
 *
 * @param guess The ε or C to start from.
 * @param solve Returns the β of a program without ν, or null if it fails.
 * @returns β, or null if no bracket was found.
 */
export function* solveByEquivalents(
  program: Program,
  { finds, mass }: NuConstraint,
  guess: number,
  solve: (ordinary: Program) => Resumable<Float64Array | null>
): Resumable<Float64Array | null> {
  const isTube = finds === 'tube'
  function* probeAt(parameter: number): Resumable<Probe | null> {
    const cost = isTube ? 1 : Math.exp(parameter)
    const epsilon = isTube ? parameter : 0
    const solution = yield* solve({ ...program, ...scaledBounds(program, cost), epsilon, nu: null })
    if (!solution) return null
    const beta = solution.map((value) => value / cost)
    return { parameter, beta, excess: betaMass(beta) / mass - 1 }
  }

  // At the low end of the bracket Σ |β| is too large, and at the high end it is too small.
  let low: Probe | undefined
  let high: Probe | undefined
  let parameter = isTube ? Math.max(0, guess) : Math.log(guess)
  let stride = isTube ? 0.01 * targetSpread(program) : 0.5
  for (let solves = 0; solves < maxSolves; solves++) {
    const probe: Probe | null = yield* probeAt(parameter)
    if (!probe) break
    const meetsMass = Math.abs(probe.excess) <= massTolerance / 10
    // A tube's mass is only an upper limit, which need not be reached at ε = 0.
    const isWithinLimit = isTube && parameter === 0 && probe.excess < 0
    if (meetsMass || isWithinLimit) return probe.beta
    if (probe.excess > 0) low = probe
    else high = probe
    if (low && high) {
      const width: number = high.parameter - low.parameter
      if (width < narrowestBracket * (isTube ? high.parameter : 1)) break
      // A secant step is exact if both ends lie on one linear piece. Every second step bisects, in case they
      // do not.
      parameter = low.parameter + width * (solves % 2 === 1 ? 0.5 : secantShare(low, high))
    } else {
      parameter += Math.sign(probe.excess) * stride
      if (isTube) parameter = Math.max(0, parameter)
      stride *= 2
    }
  }
  return low && high ? interpolateBeta(low, high) : null
}

function targetSpread({ targets }: Program): number {
  return targets.reduce((max, target) => Math.max(max, Math.abs(target - targets[0])), 0)
}

/** Returns the share of the way from `low` to `high` at which a straight line through their excesses is 0. */
function secantShare(low: Probe, high: Probe): number {
  return low.excess / (low.excess - high.excess)
}

function interpolateBeta(low: Probe, high: Probe): Float64Array {
  const share = secantShare(low, high)
  return low.beta.map((value, row) => value + share * (high.beta[row] - value))
}
