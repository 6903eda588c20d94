import { type MetricName, metrics } from '../evaluate/metrics'
import { kernelNames } from '../model/describe'
import type { KernelKind } from '../svm/kernel'
import { formatNumber } from '../wording'
import type { Candidate } from './tuned'

/** One heat map of C against γ. */
export type Sheet = Omit<Candidate, 'cost' | 'gamma'>

export interface Cell {
  candidate: Candidate
  /** Why it was tried: in the opening grid, past an edge, or between the best cell and its neighbours. */
  origin: 'grid' | 'widened' | 'refined'
  /** Over the folds so far, each weighted by its rows. Null before the first, or where no fit gave one. */
  score: number | null
  folds: number
  /** The mean over those folds. */
  supportVectors: number
  /** "slow" did not converge in the steps allowed, and "failed" has a `failure`. Neither wins over a sound cell. */
  flaw: 'slow' | 'failed' | null
  failure: string | null
}

export interface ScoredCell extends Cell {
  score: number
}

/** Scores that differ by less than this share are tied: one row in ten thousand. */
const TIE = 1e-4
const kernelsBySimplicity: KernelKind[] = ['linear', 'polynomial', 'rbf', 'sigmoid']

export function isScored(cell: Cell): cell is ScoredCell {
  return cell.score !== null
}

export function onSheet(candidate: Sheet, sheet: Sheet): boolean {
  return (
    candidate.kernel === sheet.kernel &&
    candidate.degree === sheet.degree &&
    candidate.epsilon === sheet.epsilon
  )
}

export function sameCandidate(first: Candidate, second: Candidate): boolean {
  return onSheet(first, second) && first.cost === second.cost && first.gamma === second.gamma
}

/** Negative if the first is simpler. A smaller C or γ makes a smoother function, and each can stand in for the other. */
function bySimplicity({ candidate: a }: Cell, { candidate: b }: Cell): number {
  const reach = ({ cost, gamma }: Candidate): number => Number((cost * (gamma ?? 1)).toPrecision(6))
  return (
    kernelsBySimplicity.indexOf(a.kernel) - kernelsBySimplicity.indexOf(b.kernel) ||
    a.degree - b.degree ||
    b.epsilon - a.epsilon ||
    reach(a) - reach(b) ||
    (a.gamma ?? 0) - (b.gamma ?? 0)
  )
}

/** The cells that tie for the best score, the simplest first. */
export function leaders(cells: Cell[], metric: MetricName): ScoredCell[] {
  const scored = cells.filter(isScored)
  const sound = scored.filter(({ flaw }) => flaw === null)
  const field = sound.length > 0 ? sound : scored
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const top = field.reduce((best, { score }) => Math.max(best, sign * score), -Infinity)
  return field.filter(({ score }) => top - sign * score <= TIE * Math.abs(top)).sort(bySimplicity)
}

/** "Polynomial of degree 2 · ε = 0.1". */
export function describeSheet({ kernel, degree, epsilon }: Sheet, regressing: boolean): string {
  const name = kernelNames[kernel] + (kernel === 'polynomial' ? ` of degree ${degree}` : '')
  return regressing ? `${name} · ε = ${formatNumber(epsilon)}` : name
}

/** "C = 10 · γ = 0.03". */
export function describePlace({ cost, gamma }: Candidate): string {
  return `C = ${formatNumber(cost)}${gamma === null ? '' : ` · γ = ${formatNumber(gamma)}`}`
}
