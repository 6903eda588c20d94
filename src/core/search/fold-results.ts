import { meanOf } from '../numeric/statistics'
import type { Candidate } from '../settings/search-record'
import type { SweepResult } from '../svm/engine'
import type { CandidateResult } from './candidates'
import type { Block } from './grid'

/** One candidate in one fold. The score is null where the fit gave none, or the metric is undefined on those rows. */
export interface FoldResult extends Pick<SweepResult, 'converged' | 'failure' | 'supportVectors'> {
  score: number | null
  /** The ROC area, for two classes. */
  ranking: number | null
}

interface Entry extends Pick<CandidateResult, 'candidate' | 'origin'> {
  /** By fold. */
  fits: (FoldResult | undefined)[]
}

/** Every candidate's fits. They are added up in the folds' order, however they came in. */
export class FoldResults {
  private readonly entries = new Map<string, Entry>()

  /** `foldRows` are the folds' numbers of test rows. */
  constructor(private readonly foldRows: number[]) {}

  /** Enters a block's candidates, and gives the way to record a fit of one. Those entered earlier keep their fits. */
  enter({
    subgrid,
    origin,
    costs,
    gammas
  }: Block): (fold: number, gamma: number, cost: number, fit: FoldResult) => void {
    const entries = gammas.map((gamma) =>
      costs.map((cost) => this.entryFor({ ...subgrid, cost, gamma }, origin))
    )
    return (fold, gamma, cost, fit) => (entries[gamma][cost].fits[fold] ??= fit)
  }

  /** Each candidate on whatever folds it has so far. */
  results(): CandidateResult[] {
    return Array.from(this.entries.values(), (entry) => this.resultOf(entry, entry.fits))
  }

  /**
   * The candidates that can be compared, all scored on the same folds: every fold or, after a stop, the
   * first few that the whole opening grid has finished, and at least one.
   */
  comparableResults(): { results: CandidateResult[]; folds: number } {
    const entries = [...this.entries.values()]
    const finished = ({ fits }: Entry): number => [...fits, undefined].indexOf(undefined)
    const folds = Math.max(1, Math.min(...entries.filter(({ origin }) => origin === 'grid').map(finished)))
    const results = entries
      .filter((entry) => finished(entry) >= folds)
      .map((entry) => this.resultOf(entry, entry.fits.slice(0, folds)))
    return { results, folds }
  }

  private entryFor(candidate: Candidate, origin: CandidateResult['origin']): Entry {
    const key = JSON.stringify(candidate)
    const entry = this.entries.get(key) ?? { candidate, origin, fits: [] }
    this.entries.set(key, entry)
    return entry
  }

  private resultOf({ candidate, origin }: Entry, byFold: Entry['fits']): CandidateResult {
    const fits = byFold.flatMap((fit, fold) => (fit ? [{ ...fit, rows: this.foldRows[fold] }] : []))
    const scored = fits.filter(({ score }) => score !== null)
    const mean = (key: 'score' | 'supportVectors'): number =>
      scored.reduce((sum, fit) => sum + (fit[key] ?? 0) * fit.rows, 0) /
      scored.reduce((sum, { rows }) => sum + rows, 0)
    const failure = fits.find((fit) => fit.failure !== null)?.failure ?? null
    const flaw = failure !== null ? 'failed' : fits.every(({ converged }) => converged) ? null : 'slow'
    const any = scored.length > 0
    const rankings = fits.flatMap(({ ranking }) => ranking ?? [])
    return {
      candidate,
      origin,
      score: any ? mean('score') : null,
      ranking: rankings.length > 0 ? meanOf(rankings) : null,
      rows: scored.reduce((sum, { rows }) => sum + rows, 0),
      folds: fits.length,
      supportVectors: any ? Math.round(mean('supportVectors')) : 0,
      flaw,
      failure
    }
  }
}
