// What the fitting commands add to a model's scores on request: its worth, and for whom it works.
import { usage, type Warning } from '#core/errors'
import type { Worth } from '#core/evaluate/worth'
import type { Model } from '#core/pipeline/model'
import { rankingGoal } from '#core/settings/goal'
import { type FitSettings, hasStakes } from '#core/settings/settings'
import type { Engine } from '#core/svm/engine'
import { columnNamed, type Table } from '#core/table/table'
import { findsOutliers, hasClasses } from '#core/tasks/by-task'
import type { Target } from '#core/tasks/target'
import type { Work } from '#core/work'
import { Evaluator, type Keep } from '#operations/evaluate'
import { withDecision } from '#operations/train'
import { measureWorth } from '#operations/worth'
import { thresholdWarning, worthWarnings } from '#presentation/worth'

export interface DecisionFlags {
  metric?: string
  segmentBy?: string
  worthThreshold?: boolean
}

/** Before the fit, which may take long. */
export function checkDecisions(
  { segmentBy, worthThreshold }: DecisionFlags,
  given: Partial<FitSettings>,
  settings: FitSettings,
  table: Table,
  target: Target
): void {
  if (segmentBy !== undefined) {
    columnNamed(table, segmentBy)
    if (findsOutliers(target) || settings.holdout + settings.folds === 0)
      throw usage('--segment-by needs tested rows: a target, and a holdout or folds.')
  }
  if (worthThreshold && !hasStakes(settings))
    throw usage('--worth-threshold goes with --benefit or --capacity.')
  if (hasStakes(settings) && !(hasClasses(target) && target.classes.length === 2))
    throw usage('--benefit and --capacity need a target of two classes.')
  if (worthThreshold && given.threshold !== undefined)
    throw usage('Give --threshold or --worth-threshold, not both.')
  if (worthThreshold && settings.folds === 0)
    throw usage('--worth-threshold chooses on out-of-fold scores, so it needs --folds.')
}

/** Computes each thing once, however often it is asked for. */
export function once<Key>(): <Value>(key: Key, compute: () => Promise<Value>) => Promise<Value> {
  const known = new Map<Key, Promise<unknown>>()
  return (key, compute) => {
    if (!known.has(key)) known.set(key, compute())
    return known.get(key) as ReturnType<typeof compute>
  }
}

/** The model's worth, and its evaluator, which with --worth-threshold has the model at that threshold. */
export async function decide(
  table: Table,
  fitted: Model,
  { worthThreshold, metric }: DecisionFlags,
  engine: Engine,
  work: Work
): Promise<{ evaluator: Evaluator; worth: Worth | null; warnings: Warning[] }> {
  const { settings } = fitted
  const kept = once<string>()
  // The folds serve every threshold, and the held-out rows' labels only one.
  const evaluatorOf = (model: Model): Evaluator => {
    const keep: Keep = (kind, compute) => kept(kind === 'folds' ? kind : `${model.threshold}`, compute)
    return new Evaluator(table, model, engine, work, keep)
  }
  const evaluator = evaluatorOf(fitted)
  const worth = hasStakes(settings) ? await measureWorth(evaluator, work) : null
  const warnings = worth?.plan ? worthWarnings(worth.plan, worth, settings) : []
  const noWorth = (message: string): number => warnings.push({ code: 'no-worth', message })
  if (settings.benefit === null && (settings.actionCost > 0 || settings.successRate < 1))
    noWorth('A cost and a success rate give no gain without --benefit, the worth of a success.')
  if (hasStakes(settings) && !worth)
    noWorth('There is no gain to report, since that needs folds that test both classes.')
  const threshold = worthThreshold ? worth?.plan?.threshold : undefined
  if (threshold === null) noWorth('No threshold takes just the planned rows, so it is left as it was.')
  if (typeof threshold !== 'number') return { evaluator, worth, warnings }
  const astray = worth?.plan && thresholdWarning(worth.plan, worth)
  if (astray) warnings.push({ code: 'threshold-astray', message: astray })
  const goal = metric === undefined ? rankingGoal(settings.goal) : settings.goal
  return {
    evaluator: evaluatorOf(await withDecision(table, fitted, { threshold, goal }, work)),
    worth,
    warnings
  }
}
