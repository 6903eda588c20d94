// Fits a whole model: checks the settings, splits the rows, learns, and notes what the analyst should know.
import { canonicalJson } from '../canonical-json'
import { MarginError } from '../errors'
import { withCodesAsLevels } from '../features/codes'
import { takenColumns } from '../settings/change'
import { checkGoal } from '../settings/goal'
import { settingsAffecting, agreeIn, checkSettings, type FitSettings } from '../settings/settings'
import { stakeColumns } from '../settings/stakes'
import { holdoutSplit, splitColumns, stratifiedSample } from '../splits/split'
import type { Engine } from '../svm/engine'
import type { LearntKernel } from '../svm/learnt-kernel'
import { fingerprint } from '../table/fingerprint'
import { formulasFor, type Table } from '../table/table'
import type { ForTask, TaskName } from '../tasks/by-task'
import type { FittedTarget } from '../tasks/fitted-target'
import type { Target } from '../tasks/target'
import { readTarget } from '../tasks/tasks'
import type { Work } from '../work'
import { thresholdForBothClasses } from './both-classes'
import { checkCodes, checkFeatures, checkFormulas, checkTaskSettings, checkTransforms } from './check-fit'
import { diagnose } from './diagnose'
import { learn, type LearnOptions } from './learn'
import {
  type Model,
  type ModelWithoutWarnings,
  type PredictorWithData,
  type Provenance,
  wasStopped
} from './model'
import type { FitNote } from './notes'
import { summariseOutliers, thresholdForShare } from './outliers'
import type { FitContext } from './training'
import { trainingKeys } from './training-keys'

export interface NamedTable {
  name: string
  table: Table
}

export interface FitOptions extends Omit<LearnOptions, 'warmStart' | 'learntKernel'> {
  /** An earlier model to warm-start the solver from. It is used only if it was fitted to the same rows and target. */
  startFrom?: Model
}

/** The rows that a fit with these settings learns from, and those that it must never see. */
export interface FitPlan extends FitContext {
  settings: FitSettings
  trainingRows: Int32Array
  holdoutRows: Int32Array
}

export function planFit(sourceTable: Table, uncheckedSettings: FitSettings, engine: Engine): FitPlan {
  const settings = checkSettings(uncheckedSettings)
  checkCodes(sourceTable, settings)
  const table = withCodesAsLevels(sourceTable, settings)
  const target = readTarget(table, settings)
  checkFeatures(settings)
  checkFormulas(table, settings)
  checkTransforms(table, target, settings)
  checkGoal(settings, target)
  checkTaskSettings(target, settings)
  const { train, test } = holdoutSplit(table, target, settings)
  const trainingRows = stratifiedSample(target, train, settings.sampleRows ?? Infinity, settings.seed)
  if (trainingRows.length < 2)
    throw new MarginError(
      'too-few-rows',
      `Only one row is left to learn “${target.name}” from. A model needs at least two.`
    )
  return { table, target, engine, settings, trainingRows, holdoutRows: test }
}

type TaskPlan<Name extends TaskName> = FitPlan & { target: ForTask<Target, Name> }

/** The steps that follow `learn` for the final model. Fits within cross-validation skip them. */
interface FinalSteps<Name extends TaskName> {
  /** Returns a better threshold, or null to keep the current threshold. */
  adjustThreshold(model: PredictorWithData, plan: TaskPlan<Name>, work: Work): Promise<number | null>
  /**
   * Returns the fitted target, with any statistics that need the finished model, such as the number of flagged rows.
   */
  summariseTarget(model: PredictorWithData, plan: TaskPlan<Name>, work: Work): Promise<FittedTarget>
}

const finalSteps: { [Name in TaskName]: FinalSteps<Name> } = {
  classify: {
    adjustThreshold: (model, plan, work) => thresholdForBothClasses(model, plan, plan.settings, work),
    summariseTarget: async (model) => model.fittedTarget
  },
  regress: {
    adjustThreshold: async () => null,
    summariseTarget: async (model) => model.fittedTarget
  },
  outliers: {
    adjustThreshold: (model, { table, settings }, work) => thresholdForShare(model, table, settings, work),
    summariseTarget: (model, { table, target }, work) => summariseOutliers(model, table, target, work)
  }
}

export async function fitModel(
  source: NamedTable,
  uncheckedSettings: FitSettings,
  { engine, work }: { engine: Engine; work: Work },
  options: FitOptions = {}
): Promise<{ model: ModelWithoutWarnings; notes: FitNote[] }> {
  const plan = planFit(source.table, uncheckedSettings, engine)
  const { table, target, settings } = plan
  const data = provenanceOf(source.name, plan)

  const { startFrom, ...learnOptions } = options
  const earlier = startFrom && hasSameTrainingRows(startFrom, data, settings) ? startFrom : undefined
  const reused = { warmStart: earlier?.svm, learntKernel: earlier && reusableKernel(earlier, settings) }
  const isRefit = settings.refit && plan.holdoutRows.length > 0
  const holdout = isRefit ? { train: plan.trainingRows, test: plan.holdoutRows } : undefined
  const context = { ...plan, learnOptions: { ...learnOptions, ...reused, holdout } }
  const { predictor, fitSeconds, notes } = await learn(context, data.trainingRows, settings, work)

  const steps = finalSteps[target.task] as FinalSteps<TaskName>
  const model = { ...predictor, settings, data, fitSeconds }
  const threshold = await steps.adjustThreshold(model, plan, work)
  if (threshold !== null) {
    model.threshold = threshold
    notes.push({ code: 'moved-threshold' })
  }
  const findings = await diagnose(model, plan, work)
  model.fittedTarget = await steps.summariseTarget(model, plan, work)
  const rowKeys = trainingKeys(model.preparation, table, data.trainingRows)
  if (rowKeys) model.data = { ...data, rowKeys }
  return { model, notes: [...findings, ...notes] }
}

function provenanceOf(name: string, plan: FitPlan): Provenance {
  const { table, target, settings } = plan
  const provenance: Provenance = {
    name,
    fingerprint: fingerprint(table),
    rowCount: table.rowCount,
    // A refitted model learns from every row, and holds none out.
    trainingRows: settings.refit ? target.rows : plan.trainingRows,
    holdoutRows: settings.refit ? new Int32Array(0) : plan.holdoutRows
  }
  const usedColumns = [
    ...takenColumns(settings),
    ...splitColumns(settings.split),
    ...stakeColumns(settings),
    ...settings.features
  ]
  const formulas = formulasFor(table, usedColumns)
  if (formulas.length > 0) provenance.formulas = formulas
  return provenance
}

/** True if an earlier model was fitted to the same rows of the same table, with the same target. */
function hasSameTrainingRows(earlier: Model, data: Provenance, settings: FitSettings): boolean {
  const rows = earlier.data.trainingRows
  return (
    earlier.data.fingerprint === data.fingerprint &&
    canonicalJson(earlier.data.formulas ?? []) === canonicalJson(data.formulas ?? []) &&
    agreeIn([...settingsAffecting('target'), 'positive'], earlier.settings, settings) &&
    rows.length === data.trainingRows.length &&
    rows.every((row, index) => row === data.trainingRows[index])
  )
}

/** Returns the kernel of an earlier model of the same rows, if these settings would learn it again. */
function reusableKernel(earlier: Model, settings: FitSettings): LearntKernel | undefined {
  const { kernel } = earlier.svm
  if (kernel.kind !== 'learnt' || wasStopped(earlier) || settings.select) return undefined
  const inputs = [...settingsAffecting('features', 'holdout'), 'kernel', 'kernelSteps', 'weightBy'] as const
  return agreeIn([...inputs], earlier.settings, settings) ? kernel : undefined
}
