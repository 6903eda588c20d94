/*
 * The strategy behind `margin auto`. It uses successive halving (Jamieson and Talwalkar, 2016) with up to two
 * "rungs", which are samples of increasing size. A "trial" is one configuration with its C and γ tuned on one rung.
 *
 * On the first rung, it tries several kernels, and then tries additions to the best of them. If the choice is still
 * open, the finalists are tuned again on the last rung. The winner is then adjusted. candidate-kinds.ts lists what is
 * tried at each stage.
 */
import { cancelled } from '../../errors'
import type { FitSettings } from '../../settings/settings'
import { searchedRows } from '../../settings/tuned'
import type { Table } from '../../table/table'
import type { Goal } from '../../tasks/metrics'
import { noCandidateError, type SearchRunner } from '../evaluator'
import type { Direction } from '../widening'
import { planBasis } from './basis'
import { type Proposals, proposeCandidates } from './candidate-kinds'
import type { Configuration } from './configuration'
import { type Budget, budgets, type Effort } from './effort'
import { checkTextLengths } from './text-limit'
import { type GridIndex, stepInGamma } from './grid-axes'
import { buildRung, type Rung, type RungSize } from './rung'
import { type BestSearchContext, planSearch } from './search-space'
import { chooseThreshold } from './threshold'
import { type Gain, RungResults, type Trial } from './trials'
import { ConfigurationTuner } from './tune-configuration'

/**
 * If the training rows are at most this multiple of the first rung's size, the search uses all of them on a single
 * rung.
 */
const SINGLE_RUNG_FACTOR = 1.5
/** A trial is no finalist if the winner of the first rung beats it by this many standard errors. */
const HOPELESS_STANDARD_ERRORS = 1.5
/** A basis replaces an exact fit that is too large for SQL, unless it loses by this many standard errors. */
const MEASURABLE_STANDARD_ERRORS = 1
/**
 * The starting point for the 'moreRows' candidates. They are linear, so it is the middle of the linear kernel's grid.
 */
const MORE_ROWS_START: GridIndex = { costIndex: -6, gammaIndex: 0 }
/**
 * The number of trials in a stage is not known in advance, so each trial advances by this share of the stage's
 * remaining progress.
 */
const PROGRESS_PER_TRIAL = 0.25

export interface BestOptions {
  /** The settings that the user chose, which the search leaves as they are. */
  choices: Partial<FitSettings>
  effort: Effort
}

/** A trial as `margin auto --json` prints it. */
export interface TrialSummary extends Configuration, Pick<FitSettings, 'cost' | 'gamma'> {
  /** The row count of the trial's rung. Metrics from different rungs cannot be compared. */
  rows: number
  /** The value of the goal's metric. */
  score: number
}

/** The current or final state of a search for the best model. */
export interface BestSearch {
  goal: Goal
  trainingRows: number
  /** How many pairs of C and γ were fitted, over all trials. */
  candidates: number
  attempts: TrialSummary[]
  baseline: Configuration
  best: TrialSummary
  gains: Gain[]
  groupedBy: string | null
  stopped: boolean
  /** The best settings so far, without their threshold. */
  settings: FitSettings
  /** For two classes, the score threshold chosen from out-of-fold predictions. Null means the default threshold. */
  threshold: number | null
}

/** Searches using only the training rows. If the user stops the search, returns the best result so far. */
export async function findBest(
  table: Table,
  settings: FitSettings,
  { choices, effort }: BestOptions,
  runner: SearchRunner<BestSearch>
): Promise<BestSearch> {
  checkTextLengths(table, settings)
  const budget = budgets[effort]
  const context = await planSearch(table, settings, choices, runner)
  context.space.settings.kernelSteps = choices.kernelSteps ?? budget.kernelSteps
  return new HalvingStrategy(context, budget, runner.onUpdate).run()
}

/** A rung with the trials that have been made on it. */
interface ActiveRung extends Rung {
  results: RungResults
}

interface TrialRequest {
  /** The trial that the new one is derived from, and is compared with for its gain. */
  parent?: Trial
  /** Where to start tuning C and γ. Without it, the kernel's full initial grid is tried. */
  start?: GridIndex
  /** Returns whether the new trial replaces its parent as the best. If omitted, the best trial is the rung's winner. */
  replacesParent?: (trial: Trial, parent: Trial) => boolean
}

class HalvingStrategy {
  private readonly proposals: Proposals
  private readonly isSingleRung: boolean
  private readonly summaries: TrialSummary[] = []
  private rung: ActiveRung
  private best: { trial: Trial; summary: TrialSummary } | null = null
  private candidateCount = 0
  private lastFailure: string | null = null
  /** The current stage's message, the share of the whole search that is done, and the share at which the stage ends. */
  private progress = { message: '', done: 0, end: 0 }

  constructor(
    private readonly context: BestSearchContext,
    private readonly budget: Budget,
    private readonly onUpdate: SearchRunner<BestSearch>['onUpdate']
  ) {
    const { firstRung } = budget
    this.proposals = proposeCandidates(context)
    this.isSingleRung = context.trainingRows.length <= SINGLE_RUNG_FACTOR * firstRung.rowCount
    const size = this.isSingleRung ? { ...firstRung, rowCount: Infinity } : firstRung
    this.rung = this.newRung(size, { isLast: this.isSingleRung })
  }

  async run(): Promise<BestSearch> {
    const { isSingleRung } = this
    this.beginStage('Trying the kernels', isSingleRung ? 0.6 : 0.4)
    await this.tryAlternatives()
    if (!this.best) throw this.noWinnerError()

    this.beginStage('Trying ways to prepare the columns', isSingleRung ? 0.9 : 0.6)
    await this.tryAdditions()

    this.beginStage('Trying the best on more rows', 0.9)
    if (!isSingleRung && !this.context.work.stopping) await this.promoteFinalists()

    this.beginStage('Adjusting the winner', 1)
    await this.adjustWinner()
    await this.tryBasis(this.best.trial)
    return this.describe(this.best.trial, this.best.summary)
  }

  private async tryAlternatives(): Promise<void> {
    const { baseline } = this.proposals
    const parent = await this.runTrial(baseline, {})
    for (const propose of this.proposals.at('alternative')) {
      const configuration = propose(baseline)
      if (configuration && !this.rung.results.has(configuration))
        await this.runTrial(configuration, { parent })
    }
  }

  private async tryAdditions(): Promise<void> {
    const { results } = this.rung
    for (const propose of this.proposals.at('addition')) {
      const leader = results.leader()
      const configuration = propose(leader.configuration)
      if (configuration && !results.has(configuration)) await this.tryFrom(leader, configuration)
    }
  }

  /** Returns the rung's winner, followed by the best trial of each other kernel that might still overtake it. */
  private chooseFinalists(): Trial[] {
    const { results } = this.rung
    const winner = results.winner()
    const byKernel = Map.groupBy([winner, ...results.ranked()], ({ configuration }) => configuration.kernel)
    return Array.from(byKernel.values(), ([best]) => best)
      .filter((trial) => !results.beatsBy(HOPELESS_STANDARD_ERRORS, winner, trial))
      .slice(0, this.budget.finalistCount)
  }

  /** Moves to the last rung, and tunes the finalists again there. Returns to the first rung if none can be measured. */
  private async promoteFinalists(): Promise<void> {
    const { context, budget } = this
    const finalists = this.chooseFinalists()
    const [winner] = finalists
    const latecomers = this.proposals.at('moreRows').flatMap((propose) => propose(winner.configuration) ?? [])
    // The best C of a plain kernel changes with the number of rows, but that of the learnt kernel hardly does.
    const isDecided =
      finalists.length === 1 && latecomers.length === 0 && winner.configuration.kernel === 'learnt'
    if (isDecided && !planBasis(context, budget, winner)) return

    const firstRung = this.rung
    this.rung = this.newRung(budget.lastRung, { isLast: true })
    for (const finalist of finalists) {
      const basis = planBasis(context, budget, finalist)
      await this.tryFrom(finalist, { ...finalist.configuration, ...(basis?.isRequired ? basis.change : {}) })
    }

    const parent = this.rung.results.ranked().at(0)
    if (!parent) {
      this.rung = firstRung
      return
    }
    for (const configuration of latecomers)
      await this.runTrial(configuration, { parent, start: MORE_ROWS_START })
  }

  /** Increases the winner's γ while that lowers the loss, or else decreases it. Then tries the 'adjustment' changes. */
  private async adjustWinner(): Promise<void> {
    const { results } = this.rung
    const winner = results.winner()
    let best = await this.descendAlongGamma(winner, 1)
    if (best === winner) best = await this.descendAlongGamma(winner, -1)

    for (const propose of this.proposals.at('adjustment')) {
      const configuration = propose(best.configuration)
      if (!configuration) continue
      const trial = await this.tryFrom(best, configuration, (child, parent) => results.beats(child, parent))
      if (this.isBest(trial)) best = trial
    }
  }

  /** Steps along γ while each step lowers the loss. Returns the last trial that improved, or `parent` if none did. */
  private async descendAlongGamma(parent: Trial, direction: Direction): Promise<Trial> {
    const start = stepInGamma(this.context, parent, direction)
    if (!start) return parent
    const replacesParent = ({ loss }: Trial): boolean => loss < parent.loss
    const trial = await this.runTrial(parent.configuration, { parent, start, replacesParent })
    return this.isBest(trial) ? this.descendAlongGamma(trial, direction) : parent
  }

  /** Tries the winner on a basis, if an exact fit would be too slow or too large for SQL. */
  private async tryBasis(winner: Trial): Promise<void> {
    const { results, splits } = this.rung
    const plan = planBasis(this.context, this.budget, winner)
    if (!plan) return
    // A basis of most of a fold's rows would hide what it loses on all the training rows.
    if (!plan.isRequired && splits[0].train.length < 2 * plan.change.basis) return
    await this.tryFrom(
      winner,
      { ...winner.configuration, ...plan.change },
      (onBasis, exact) => plan.isRequired || !results.beatsBy(MEASURABLE_STANDARD_ERRORS, exact, onBasis)
    )
  }

  private newRung(size: RungSize, position: { isLast: boolean }): ActiveRung {
    return { ...buildRung(this.context, size, position), results: new RungResults(this.context.goal) }
  }

  /**
   * Starts a stage of the progress bar. `end` is the fraction of the whole search that is complete when the stage
   * ends.
   */
  private beginStage(message: string, end: number): void {
    this.progress = { message, done: this.progress.end, end: Math.max(end, this.progress.end) }
  }

  private isBest(trial: Trial | undefined): trial is Trial {
    return trial !== undefined && trial === this.best?.trial
  }

  /** Tries a configuration that is derived from `parent`, starting from the parent's C and γ. */
  private tryFrom(
    parent: Trial,
    configuration: Configuration,
    replacesParent?: TrialRequest['replacesParent']
  ): Promise<Trial | undefined> {
    return this.runTrial(configuration, { parent, start: parent.gridIndex, replacesParent })
  }

  /**
   * Tunes a configuration on the current rung, and updates the best trial. Returns undefined after a stop, or if no
   * fit could be measured.
   */
  private async runTrial(configuration: Configuration, request: TrialRequest): Promise<Trial | undefined> {
    const { context, progress, rung } = this
    if (context.work.stopping) return undefined
    context.work.report({ message: progress.message, fraction: progress.done })
    progress.done += PROGRESS_PER_TRIAL * (progress.end - progress.done)

    const tuner = new ConfigurationTuner(context, rung, configuration)
    const tuned = await tuner.tune(request.start)
    this.candidateCount += tuner.tried.length
    this.lastFailure = tuner.lastFailure ?? this.lastFailure
    if (!tuned) return undefined

    const trial = rung.results.add(tuned, request.parent)
    this.summaries.push(summarise(trial, rung))
    const best = bestAfter(trial, request, rung.results)
    this.best = { trial: best, summary: summarise(best, rung) }
    await this.onUpdate?.(this.describe(best, this.best.summary))
    return trial
  }

  /** Returns the current state of the search, given its best trial. */
  private describe(best: Trial, summary: TrialSummary): BestSearch {
    const { table, goal, space, trainingRows, groupedBy, work } = this.context
    const { settings, metricValue, gains } = best
    const { kernel, cost, gamma, degree, epsilon } = settings
    const tuned = {
      metric: goal,
      searchScore: metricValue,
      candidates: this.candidateCount,
      chosen: { kernel, cost: Number(cost), gamma, degree, epsilon },
      nested: null,
      rows: searchedRows(table, settings)
    }
    // A search that was stopped early may not have tried the basis that it needs. The trial's threshold would not suit
    // it.
    const basis = planBasis(this.context, this.budget, best)
    const movesToBasis = basis?.isRequired === true
    return {
      goal,
      gains,
      groupedBy,
      candidates: this.candidateCount,
      attempts: [...this.summaries],
      stopped: work.stopping,
      baseline: this.proposals.baseline,
      best: summary,
      trainingRows: trainingRows.length,
      settings: movesToBasis
        ? { ...settings, basis: basis.change.basis, loss: 'squared', tuned }
        : { ...settings, tuned },
      threshold: space.fixed.includes('threshold') || movesToBasis ? null : chooseThreshold(best, goal)
    }
  }

  private noWinnerError(): Error {
    if (this.context.work.stopping) return cancelled()
    return noCandidateError(this.lastFailure, this.context.goal, 'Choose another goal, or add rows.')
  }
}

/** Returns the best trial once a new one has been added to the results. */
function bestAfter(trial: Trial, { parent, replacesParent }: TrialRequest, results: RungResults): Trial {
  if (!parent || !replacesParent) return results.winner()
  return replacesParent(trial, parent) ? trial : parent
}

function summarise({ configuration, settings, metricValue }: Trial, rung: Rung): TrialSummary {
  return {
    ...configuration,
    cost: settings.cost,
    gamma: settings.gamma,
    rows: rung.rows.length,
    score: metricValue
  }
}
