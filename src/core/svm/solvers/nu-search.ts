import { massOf, massTolerance } from '../formulations/nu'
import type { NuConstraint, Program } from '../formulations/program'
import type { Resumable } from '../steps'

const mostSolves = 40

interface Probe {
  /** ε for a tube, and log C for a margin. Σ |β| falls as either rises. */
  at: number
  beta: Float64Array
  excess: number
}

/**
 * Meets ν with a solver that knows nothing of it, by seeking the equivalent ε or C from a `guess` at it. β is
 * piecewise linear along the way, so it is interpolated between the nearest solutions on either side.
 */
export function* solveByEquivalents(
  program: Program,
  { finds, mass }: NuConstraint,
  guess: number,
  solve: (ordinary: Program) => Resumable<Float64Array | null>
): Resumable<Float64Array | null> {
  const tube = finds === 'tube'
  const probe = function* (at: number): Resumable<Probe | null> {
    const cost = tube ? 1 : Math.exp(at)
    const [lower, upper] = [program.lower, program.upper].map((bounds) => bounds.map((bound) => bound * cost))
    const solved = yield* solve({ ...program, lower, upper, epsilon: tube ? at : 0, nu: null })
    const beta = solved?.map((value) => value / cost)
    return beta ? { at, beta, excess: massOf(beta) / mass - 1 } : null
  }
  const ends: { heavy?: Probe; light?: Probe } = {}
  let at = tube ? Math.max(0, guess) : Math.log(guess)
  let stride = tube
    ? 0.01 *
      program.targets.reduce((most, target) => Math.max(most, Math.abs(target - program.targets[0])), 0)
    : 0.5
  for (let solves = 0; solves < mostSolves; solves++) {
    const found = yield* probe(at)
    if (!found) break
    if (Math.abs(found.excess) <= massTolerance / 10 || (tube && at === 0 && found.excess < 0))
      return found.beta
    ends[found.excess > 0 ? 'heavy' : 'light'] = found
    const { heavy, light } = ends
    if (heavy && light) {
      if (light.at - heavy.at < 1e-9 * (tube ? light.at : 1)) break
      // The secant is exact within one piece, and every other step halves the interval in case it is not.
      at = heavy.at + (light.at - heavy.at) * (solves % 2 ? 0.5 : shareTowards(heavy, light))
    } else {
      at = Math.max(tube ? 0 : -Infinity, at + Math.sign(found.excess) * stride)
      stride *= 2
    }
  }
  const { heavy, light } = ends
  if (!heavy || !light) return null
  const share = shareTowards(heavy, light)
  return heavy.beta.map((value, row) => value + share * (light.beta[row] - value))
}

const shareTowards = (heavy: Probe, light: Probe): number => heavy.excess / (heavy.excess - light.excess)
