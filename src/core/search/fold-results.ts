import { meanOf, sumOf } from '../numeric/statistics'
import type { Candidate } from '../settings/search-record'
import type { CandidateResult } from './candidates'
import type { CandidateFit } from './evaluator'

/** The result of one candidate in one fold. */
export interface FoldResult extends Pick<CandidateFit, 'converged' | 'failure' | 'supportVectors'> {
  /** The search's metric. It is null if the fit gave no predictions, or the metric is undefined on those rows. */
  score: number | null
  /** The ROC area, for two classes. */
  rocAuc: number | null
  /** How many test rows the fold has. */
  rows: number
}

/** One candidate, with its results so far. */
export interface CandidateFolds extends Pick<CandidateResult, 'candidate' | 'origin'> {
  byFold: (FoldResult | undefined)[]
}

/** Collects the results of a grid search. They are added up in the folds' order, whichever fit ended first. */
export class FoldResults {
  private readonly byCandidate = new Map<string, CandidateFolds>()

  /** Returns the place for a candidate's results. A candidate that was added before keeps its origin and its results. */
  add(candidate: Candidate, origin: CandidateResult['origin']): CandidateFolds {
    const key = JSON.stringify(candidate)
    const folds = this.byCandidate.get(key) ?? { candidate, origin, byFold: [] }
    this.byCandidate.set(key, folds)
    return folds
  }

  /** Each candidate's result on whatever folds it has so far. */
  allResults(): CandidateResult[] {
    return Array.from(this.byCandidate.values(), summarise)
  }

  /**
   * The results that can be compared, because they are all on the same folds. That is every fold or, after a stop, the
   * first few that the whole initial grid has finished, and at least one.
   */
  comparableResults(): { results: CandidateResult[]; folds: number } {
    const candidates = [...this.byCandidate.values()]
    const initialGrid = candidates.filter(({ origin }) => origin === 'grid')
    const folds = Math.max(1, Math.min(...initialGrid.map(countFinishedFolds)))
    const results = candidates
      .filter((candidate) => countFinishedFolds(candidate) >= folds)
      .map((candidate) => summarise({ ...candidate, byFold: candidate.byFold.slice(0, folds) }))
    return { results, folds }
  }
}

/** Counts from the first fold up to the first that is not finished. */
function countFinishedFolds({ byFold }: CandidateFolds): number {
  let count = 0
  while (byFold[count]) count++
  return count
}

function flawOf(fits: FoldResult[]): CandidateResult['flaw'] {
  if (fits.some(({ failure }) => failure !== null)) return 'failed'
  return fits.every(({ converged }) => converged) ? null : 'slow'
}

function summarise({ candidate, origin, byFold }: CandidateFolds): CandidateResult {
  const fits = byFold.filter((fit) => fit !== undefined)
  const scored = fits.filter(({ score }) => score !== null)
  const rows = sumOf(scored.map((fit) => fit.rows))
  const meanByRows = (key: 'score' | 'supportVectors'): number =>
    scored.reduce((sum, fit) => sum + (fit[key] ?? 0) * fit.rows, 0) / rows
  const rocAreas = fits.flatMap(({ rocAuc }) => rocAuc ?? [])
  return {
    candidate,
    origin,
    score: scored.length > 0 ? meanByRows('score') : null,
    rocAuc: rocAreas.length > 0 ? meanOf(rocAreas) : null,
    rows,
    folds: fits.length,
    supportVectors: scored.length > 0 ? Math.round(meanByRows('supportVectors')) : 0,
    flaw: flawOf(fits),
    failure: fits.find(({ failure }) => failure !== null)?.failure ?? null
  }
}
