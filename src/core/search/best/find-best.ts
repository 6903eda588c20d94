/*
 * The search for the best model. A few ways to prepare the columns are each tuned on a sample, and the leader gains whatever
 * else helps. The best few go on to more rows (successive halving: Jamieson and Talwalkar, 2016), where the winner is adjusted.
 */
import { cancelled, MarginError } from '../../errors'
import { bestThreshold, neglectsClass } from '../../evaluate/threshold'
import { goalOf, shapeOf } from '../../settings/goal'
import { conflictIn, type FitSettings } from '../../settings/settings'
import { searchedRows } from '../../settings/tuned'
import type { Engine } from '../../svm/engine'
import type { Table } from '../../table/table'
import { hasClasses } from '../../tasks/by-task'
import { errorOf, type Goal, metricInWords } from '../../tasks/metrics'
import { joinPredictions } from '../../tasks/predictions'
import { ranksBetterThanChance } from '../../tasks/signal'
import type { Work } from '../../work'
import type { Configuration } from './configuration'
import { type Change, type Proposals, proposalsFor } from './proposals'
import { type Rung, rungOf, type RungSize } from './rung'
import { scoreOf } from './search-loss'
import { type PlannedSearch, planSearch } from './search-space'
import { type Entry, type Gain, Standings } from './standings'
import { type Judge, nextInGamma, type Place, tuneConfiguration } from './tune-configuration'

export const efforts = ['quick', 'normal', 'thorough'] as const
export type Effort = (typeof efforts)[number]

interface Budget {
  first: RungSize
  last: RungSize
  finalists: number
  mostRounds: number
  /** The rows in the basis, where the winner needs one. */
  basis: number
}

/** Effort is counted in rows and candidates, never in time, so that a seed gives one result on any machine. */
const budgets: Record<Effort, Budget> = {
  quick: {
    first: { rows: 800, testedRows: 800 },
    last: { rows: 3000, testedRows: 1500 },
    finalists: 1,
    mostRounds: 1,
    basis: 500
  },
  normal: {
    first: { rows: 2000, testedRows: 2400 },
    last: { rows: 12_000, testedRows: 4000 },
    finalists: 2,
    mostRounds: 3,
    basis: 1500
  },
  thorough: {
    first: { rows: 6000, testedRows: 12_000 },
    last: { rows: 40_000, testedRows: 20_000 },
    finalists: 4,
    mostRounds: 5,
    basis: 3000
  }
}

/** A table of at most this many times the first rung's rows is searched whole. */
const NEARLY_ALL = 1.5
/** An exact machine with more support vectors than this for each row of the basis is the slower, and soon by far. */
const VECTORS_PER_BASIS_ROW = 20
/** The usual threshold stays unless another removes this share of the error. */
const WORTH_A_THRESHOLD = 0.03

export interface BestOptions {
  /** The settings that the user chose, which the search leaves as they are. */
  given: Partial<FitSettings>
  effort: Effort
}

export interface Attempt extends Configuration, Pick<FitSettings, 'cost' | 'gamma'> {
  /** The rows of its rung. Scores on different rungs cannot be compared. */
  rows: number
  score: number
}

/** A search as it stands, or as it ended. */
export interface BestSearch {
  goal: Goal
  trainingRows: number
  candidates: number
  attempts: Attempt[]
  first: Configuration
  best: Attempt
  gains: Gain[]
  groupedBy: string | null
  stopped: boolean
  /** The best so far, but for its threshold. */
  settings: FitSettings
  /** Two classes: the threshold on the score that the out-of-fold scores speak for, if it is not the usual one. */
  threshold: number | null
}

class BestModelSearch {
  private readonly judge: Judge
  private readonly proposals: Proposals
  private readonly attempts: Attempt[] = []
  private rung!: Rung
  private standings!: Standings
  private best: { entry: Entry; rows: number } | null = null
  /** The share of the work that the current step ends at, and how far it has come. */
  private progress = { message: '', done: 0, end: 0 }

  constructor(
    private readonly planned: PlannedSearch,
    private readonly budget: Budget,
    private readonly work: Work,
    private readonly onUpdate?: (search: BestSearch) => Promise<void>
  ) {
    const { plan, space } = planned
    const goal = goalOf(plan.settings, shapeOf(plan.target))
    this.judge = { ...plan, space, goal, work, tally: { candidates: 0, failure: null } }
    this.proposals = proposalsFor(plan, space, goal)
  }

  async run(): Promise<BestSearch> {
    const { first, openings, additions } = this.proposals
    const whole = this.planned.plan.trainingRows.length <= NEARLY_ALL * this.budget.first.rows
    this.climbTo(whole ? { ...this.budget.first, rows: Infinity } : this.budget.first, whole)
    this.begin('Trying ways to prepare the columns', whole ? 0.45 : 0.25)
    const plain = await this.attempt(first)
    for (const change of openings)
      if (!this.standings.has({ ...first, ...change })) await this.attempt({ ...first, ...change }, plain)
    if (!this.best) throw this.noWinner()
    for (const change of additions) await this.vary(this.standings.ranked()[0], change)
    this.begin('Learning which columns matter', whole ? 0.8 : 0.5)
    if (this.proposals.learnsScales) await this.learnScales()
    this.begin('Trying the best on more rows', 0.8)
    if (!whole && !this.work.stopping) await this.promote()
    this.begin('Adjusting the winner', 1)
    await this.adjust()
    await this.tuneOnBasis(this.best.entry)
    return this.soFar(this.best)
  }

  /** For the best kernel model and for ramps, which have most to gain; then more rounds while they help. */
  private async learnScales(): Promise<void> {
    const ranked = this.standings.ranked()
    const { logTarget, means, dates } = ranked[0].configuration
    const curved = ranked.filter(
      ({ configuration }) => configuration.kernel !== 'linear' || this.proposals.first.kernel === 'linear'
    )
    const starts = new Set([
      curved.at(0),
      curved.find(({ configuration }) => configuration.numbers === 'ramps')
    ])
    for (const start of starts) if (start) await this.vary(start, { logTarget, means, dates, scaleRounds: 1 })
    for (let rounds = 1; rounds < this.budget.mostRounds; rounds++) {
      const [best] = this.standings.ranked()
      if (best.configuration.scaleRounds !== rounds || this.standings.leader() !== best) return
      await this.vary(best, { scaleRounds: rounds + 1 })
    }
  }

  /** The leader, and the best of other kinds. */
  private async promote(): Promise<void> {
    const kindOf = ({ configuration: { kernel, numbers } }: Entry): string => kernel + numbers
    const kinds = Map.groupBy([this.standings.leader(), ...this.standings.ranked()], kindOf)
    const finalists = [...kinds.values()].slice(0, this.budget.finalists).map(([best]) => best)
    const before = { rung: this.rung, standings: this.standings }
    this.climbTo(this.budget.last, true)
    for (const finalist of finalists) await this.vary(finalist, {})
    const [rival] = this.standings.ranked()
    if (!rival) {
      Object.assign(this, before)
      return
    }
    for (const change of this.proposals.late)
      await this.attempt({ ...rival.configuration, ...change }, rival, { cost: -6, gamma: 0 })
  }

  /** Steps in γ for as long as they help, and then the changes that are left. */
  private async adjust(): Promise<void> {
    let best = this.standings.leader()
    const start = best
    const challenge = async (change: Change, place: Place, clearly: boolean): Promise<boolean> => {
      const next = await this.attempt({ ...best.configuration, ...change }, best, place, (own) =>
        (clearly ? this.standings.beats(own, best) : own.loss < best.loss) ? own : best
      )
      const won = !!next && this.best?.entry === next
      if (won) best = next
      return won
    }
    for (const side of [1, -1]) {
      for (
        let place = nextInGamma(this.judge.space, best, side);
        place && (await challenge({}, place, false));
      )
        place = nextInGamma(this.judge.space, best, side)
      if (best !== start) break
    }
    for (const change of this.proposals.adjustments) await challenge(change, best.place, true)
  }

  private basisFor({ settings, supportShare }: Entry): number | null {
    const { target, space } = this.judge
    if (settings.basis !== null || space.fixed.includes('basis')) return settings.basis
    const vectors = (supportShare * space.rows * 2) / (hasClasses(target) ? target.classes.length : 2)
    const { basis } = this.budget
    const loss = space.fixed.includes('loss') ? settings.loss : 'squared'
    const possible = settings.kernel !== 'linear' && !conflictIn({ ...settings, basis, loss })
    return possible && vectors > VECTORS_PER_BASIS_ROW * basis ? basis : null
  }

  /** A basis has the squared loss and fewer vectors, and so its own C and threshold. */
  private async tuneOnBasis(winner: Entry): Promise<void> {
    const basis = this.basisFor(winner)
    if (basis === winner.settings.basis) return
    const { space } = this.judge
    space.settings = { ...space.settings, basis }
    this.climbTo({ ...this.budget.last, rows: VECTORS_PER_BASIS_ROW * Number(basis) }, true)
    await this.vary(winner, { loss: 'squared' })
  }

  private climbTo(size: RungSize, last: boolean): void {
    this.rung = rungOf(this.planned.plan, this.judge.goal, size, last, this.planned.untested)
    this.standings = new Standings(this.judge.goal)
  }

  private begin(message: string, end: number): void {
    this.progress = { message, done: this.progress.end, end: Math.max(end, this.progress.end) }
  }

  private vary(parent: Entry, change: Change): Promise<Entry | undefined> {
    return this.attempt({ ...parent.configuration, ...change }, parent, parent.place)
  }

  private async attempt(
    configuration: Configuration,
    parent?: Entry,
    near?: Place,
    choose: (entry: Entry) => Entry = () => this.standings.leader()
  ): Promise<Entry | undefined> {
    const { work, progress, rung } = this
    if (work.stopping) return undefined
    work.report({ message: progress.message, fraction: progress.done })
    // How many attempts a step has is not known beforehand.
    progress.done += (progress.end - progress.done) / 4
    const tuned = await tuneConfiguration(this.judge, rung, configuration, near)
    if (!tuned) return undefined
    const entry = this.standings.add(tuned, parent)
    this.attempts.push(attemptOf(entry, rung.rows.length))
    this.best = { entry: choose(entry), rows: rung.rows.length }
    await this.onUpdate?.(this.soFar(this.best))
    return entry
  }

  private soFar({ entry, rows }: { entry: Entry; rows: number }): BestSearch {
    const { table, goal, tally, space } = this.judge
    const { settings, score, gains } = entry
    const { kernel, cost, gamma, degree, epsilon } = settings
    const basis = this.basisFor(entry)
    const chosen = { kernel, cost: Number(cost), gamma, degree, epsilon }
    const tuned = {
      metric: goal,
      searchScore: score,
      candidates: tally.candidates,
      chosen,
      nested: null,
      rows: searchedRows(table, settings)
    }
    return {
      goal,
      gains,
      candidates: tally.candidates,
      attempts: [...this.attempts],
      stopped: this.work.stopping,
      first: this.proposals.first,
      best: attemptOf(entry, rows),
      trainingRows: this.planned.plan.trainingRows.length,
      groupedBy: this.planned.groupedBy,
      settings: { ...settings, basis, loss: basis === settings.basis ? settings.loss : 'squared', tuned },
      threshold:
        space.fixed.includes('threshold') || basis !== settings.basis ? null : thresholdOf(entry, goal)
    }
  }

  private noWinner(): MarginError {
    if (this.work.stopping) return cancelled()
    const cause =
      this.judge.tally.failure ??
      `No fold has test rows varied enough to measure ${metricInWords(this.judge.goal)}. Choose another goal, or add rows.`
    return new MarginError('no-candidate', `The search could score no candidate. ${cause}`)
  }
}

function attemptOf({ configuration, settings: { cost, gamma }, score }: Entry, rows: number): Attempt {
  return { ...configuration, cost, gamma, rows, score }
}

function thresholdOf({ parts, configuration }: Entry, goal: Goal): number | null {
  const tested = joinPredictions(parts)
  if (!hasClasses(tested) || tested.classes.length !== 2) return null
  const judged = goal === 'rocAuc' || goal === 'averagePrecision' ? 'balancedAccuracy' : goal
  const threshold = bestThreshold(tested, judged)
  const [moved, usual] = [threshold, 0].map((own) => errorOf(judged, scoreOf(parts, judged, own)))
  // With probabilities, the usual threshold is the one that the class weights imply.
  const implied = judged === (configuration.balanced ? 'balancedAccuracy' : 'accuracy')
  const mustMove = neglectsClass(tested) && ranksBetterThanChance(parts)
  return mustMove || moved < (1 - WORTH_A_THRESHOLD) * usual ? threshold : implied ? null : 0
}

/** Searches the training rows, and no others. A stop ends it with the best so far. */
export async function findBest(
  table: Table,
  settings: FitSettings,
  { given, effort }: BestOptions,
  engine: Engine,
  work: Work,
  onUpdate?: (search: BestSearch) => Promise<void>
): Promise<BestSearch> {
  return new BestModelSearch(
    await planSearch(table, settings, given, engine, work),
    budgets[effort],
    work,
    onUpdate
  ).run()
}
