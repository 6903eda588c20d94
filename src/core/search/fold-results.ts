// Collects each grid search candidate's results by fold, and averages them.
import { meanOf, sumOf } from '../numeric/statistics'
import type { Candidate } from '../settings/search-record'
import type { CandidateResult } from './candidates'
import type { CandidateFit } from './evaluator'

/** The result of one candidate in one fold. */
export interface FoldResult extends Pick<CandidateFit, 'converged' | 'failure' | 'supportVectors'> {
  /**
   * The value of the search's metric. Null if the fit gave no predictions, or the metric is undefined on the fold's
   * rows.
   */
  metricValue: number | null
  /** The ROC area, for two classes. */
  rocAuc: number | null
  /** How many test rows the fold has. */
  rows: number
}

/** One candidate, with its results so far. */
export interface CandidateFolds extends Pick<CandidateResult, 'candidate' | 'origin'> {
  byFold: (FoldResult | undefined)[]
}

/**
 * The results of a grid search. They are summed in fold order, so the totals do not depend on which fit finished
 * first.
 */
export class FoldResults {
  private readonly byCandidate = new Map<string, CandidateFolds>()

  /**
   * Registers a candidate, and returns the record for its results. Returns the existing record if it was already
   * added.
   */
  add(candidate: Candidate, origin: CandidateResult['origin']): CandidateFolds {
    const key = JSON.stringify(candidate)
    const folds = this.byCandidate.get(key) ?? { candidate, origin, byFold: [] }
    this.byCandidate.set(key, folds)
    return folds
  }

  /** Returns each candidate's result over the folds that it has finished. */
  allResults(): CandidateResult[] {
    return Array.from(this.byCandidate.values(), summarise)
  }

  /**
   * Returns results that are all based on the same folds, and so can be compared. Normally these are all the folds.
   * After a stop, they are the leading folds that the whole initial grid has finished, with a minimum of one.
   */
  comparableResults(): { results: CandidateResult[]; foldCount: number } {
    const candidates = [...this.byCandidate.values()]
    const initialGrid = candidates.filter(({ origin }) => origin === 'grid')
    const foldCount = Math.max(1, Math.min(...initialGrid.map(countFinishedFolds)))
    const results = candidates
      .filter((candidate) => countFinishedFolds(candidate) >= foldCount)
      .map((candidate) => summarise({ ...candidate, byFold: candidate.byFold.slice(0, foldCount) }))
    return { results, foldCount }
  }
}

/** Counts the finished folds before the first unfinished one. */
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
  const scored = fits.filter(({ metricValue }) => metricValue !== null)
  const rowCount = sumOf(scored.map((fit) => fit.rows))
  const meanByRows = (key: 'metricValue' | 'supportVectors'): number =>
    scored.reduce((sum, fit) => sum + (fit[key] ?? 0) * fit.rows, 0) / rowCount
  const rocAreas = fits.flatMap(({ rocAuc }) => rocAuc ?? [])
  return {
    candidate,
    origin,
    metricValue: scored.length > 0 ? meanByRows('metricValue') : null,
    rocAuc: rocAreas.length > 0 ? meanOf(rocAreas) : null,
    rows: rowCount,
    folds: fits.length,
    supportVectors: scored.length > 0 ? Math.round(meanByRows('supportVectors')) : 0,
    flaw: flawOf(fits),
    failure: fits.find(({ failure }) => failure !== null)?.failure ?? null
  }
}
