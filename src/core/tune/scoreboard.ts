import type { SweepResult } from '../svm/engine'
import type { Cell } from './cell'
import type { Block } from './grid'
import type { Candidate } from './tuned'

/** One candidate in one fold. The score is null where the fit gave none, or the metric is undefined on those rows. */
export interface Mark extends Pick<SweepResult, 'converged' | 'failure' | 'supportVectors'> {
  score: number | null
}

interface Entry extends Pick<Cell, 'candidate' | 'origin'> {
  /** By fold. */
  marks: (Mark | undefined)[]
}

/** Every candidate's marks. They are added up in the folds' order, however they came in. */
export class Scoreboard {
  private readonly entries = new Map<string, Entry>()

  /** `foldRows` are the folds' numbers of test rows. */
  constructor(private readonly foldRows: number[]) {}

  /** Enters a block's candidates, and gives the way to mark one of them. Those entered earlier keep their marks. */
  enter({
    sheet,
    origin,
    costs,
    gammas
  }: Block): (fold: number, gamma: number, cost: number, mark: Mark) => void {
    const entries = gammas.map((gamma) =>
      costs.map((cost) => this.entryFor({ ...sheet, cost, gamma }, origin))
    )
    return (fold, gamma, cost, mark) => (entries[gamma][cost].marks[fold] ??= mark)
  }

  /** Each cell on whatever folds it has so far. */
  cells(): Cell[] {
    return Array.from(this.entries.values(), (entry) => this.cellOf(entry, entry.marks))
  }

  /**
   * The cells that can be compared, all scored on the same folds: every fold or, after a stop, the
   * first few that the whole opening grid has finished, and at least one.
   */
  comparableCells(): { cells: Cell[]; folds: number } {
    const entries = [...this.entries.values()]
    const finished = ({ marks }: Entry): number => [...marks, undefined].indexOf(undefined)
    const folds = Math.max(1, Math.min(...entries.filter(({ origin }) => origin === 'grid').map(finished)))
    const cells = entries
      .filter((entry) => finished(entry) >= folds)
      .map((entry) => this.cellOf(entry, entry.marks.slice(0, folds)))
    return { cells, folds }
  }

  private entryFor(candidate: Candidate, origin: Cell['origin']): Entry {
    const key = JSON.stringify(candidate)
    const entry = this.entries.get(key) ?? { candidate, origin, marks: [] }
    this.entries.set(key, entry)
    return entry
  }

  private cellOf({ candidate, origin }: Entry, byFold: Entry['marks']): Cell {
    const marks = byFold.flatMap((mark, fold) => (mark ? [{ ...mark, rows: this.foldRows[fold] }] : []))
    const scored = marks.filter(({ score }) => score !== null)
    const mean = (key: 'score' | 'supportVectors'): number =>
      scored.reduce((sum, mark) => sum + (mark[key] ?? 0) * mark.rows, 0) /
      scored.reduce((sum, { rows }) => sum + rows, 0)
    const failure = marks.find((mark) => mark.failure !== null)?.failure ?? null
    const flaw = failure !== null ? 'failed' : marks.every(({ converged }) => converged) ? null : 'slow'
    const any = scored.length > 0
    return {
      candidate,
      origin,
      score: any ? mean('score') : null,
      folds: marks.length,
      supportVectors: any ? Math.round(mean('supportVectors')) : 0,
      flaw,
      failure
    }
  }
}
