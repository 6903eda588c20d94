import { canonicalJson } from '../canonical-json'
import { MarginError } from '../errors'
import { withCodesAsLevels } from '../features/codes'
import { takenColumns } from '../settings/change'
import { checkGoal } from '../settings/goal'
import { affecting, agreeIn, badSettings, checkSettings, type FitSettings } from '../settings/settings'
import { holdoutSplit, splitColumns, stratifiedSample } from '../splits/split'
import type { Engine } from '../svm/engine'
import { fingerprint } from '../table/fingerprint'
import { formulasFor, type Table } from '../table/table'
import { findsOutliers, hasClasses, isRegression } from '../tasks/by-task'
import { readTarget } from '../tasks/tasks'
import type { Work } from '../work'
import { thresholdForBothClasses } from './both-classes'
import { checkFormulas } from './check-formulas'
import { checkCodes, checkTransforms } from './check-transforms'
import { diagnose } from './diagnose'
import { learn, type LearnOptions } from './learn'
import type { Model, UnwordedModel } from './model'
import type { FitNote } from './notes'
import { outliersFound, thresholdForShare } from './outliers'
import type { FitContext } from './training'
import { trainingKeys } from './training-keys'

export interface NamedTable {
  name: string
  table: Table
}

export interface FitOptions extends Omit<LearnOptions, 'warmStart'> {
  /** An earlier model to start from. It is passed over unless it was fitted to the same rows and target. */
  startFrom?: Model
}

/** The rows that a fit with these settings learns from, and those that it must never see. */
export interface FitPlan extends FitContext {
  settings: FitSettings
  trainingRows: Int32Array
  holdoutRows: Int32Array
}

export function planFit(read: Table, unchecked: FitSettings, engine: Engine): FitPlan {
  const settings = checkSettings(unchecked)
  checkCodes(read, settings)
  const table = withCodesAsLevels(read, settings)
  const target = readTarget(table, settings)
  checkFeatures(settings)
  checkFormulas(table, settings)
  checkTransforms(table, target, settings)
  checkGoal(settings, target)
  if (!hasClasses(target) && settings.cost === 'hard')
    throw badSettings('A hard margin is for classes. Regression needs a number for C.', {
      label: 'Use C = 1',
      change: { cost: 1 }
    })
  if (!isRegression(target) && settings.interval !== null)
    throw badSettings(
      'A range is for a predicted number. To see how sure a model is of classes, give probabilities.',
      {
        label: 'Turn ranges off',
        change: { interval: null }
      }
    )
  const { train, test } = holdoutSplit(table, target, settings)
  const trainingRows = stratifiedSample(target, train, settings.sampleRows ?? Infinity, settings.seed)
  if (trainingRows.length < 2)
    throw new MarginError(
      'too-few-rows',
      `Only one row is left to learn “${target.name}” from. A model needs at least two.`
    )
  return { table, target, engine, settings, trainingRows, holdoutRows: test }
}

export async function fitModel(
  { name, table: read }: NamedTable,
  unchecked: FitSettings,
  engine: Engine,
  work: Work,
  options: FitOptions = {}
): Promise<{ model: UnwordedModel; notes: FitNote[] }> {
  const plan = planFit(read, unchecked, engine)
  const { table, settings, target } = plan
  const { trainingRows, holdoutRows } = settings.refit
    ? { trainingRows: target.rows, holdoutRows: new Int32Array(0) }
    : plan

  const formulas = formulasFor(table, [
    ...takenColumns(settings),
    ...splitColumns(settings.split),
    ...settings.features
  ])
  const data = {
    name,
    fingerprint: fingerprint(table),
    rowCount: table.rowCount,
    trainingRows,
    holdoutRows,
    ...(formulas.length > 0 && { formulas })
  }

  const { startFrom, ...rest } = options
  const warmStart = startFrom && sharesRows(startFrom, { data, settings }) ? startFrom.svm : undefined
  const learnt = await learn(plan, trainingRows, settings, work, { ...rest, warmStart })
  const { fitSeconds, notes } = learnt
  const moved = findsOutliers(target)
    ? await thresholdForShare({ ...learnt.predictor, data }, table, settings, work)
    : await thresholdForBothClasses(plan, trainingRows, learnt.predictor, settings, work)
  const predictor = moved === null ? learnt.predictor : { ...learnt.predictor, threshold: moved }
  if (moved !== null) notes.push({ code: 'moved-threshold' })
  const findings = await diagnose(plan, trainingRows, predictor, settings, work)
  const fitted = { ...predictor, data }
  const fittedTarget = findsOutliers(target)
    ? await outliersFound(fitted, table, target, work)
    : predictor.fittedTarget
  const rowKeys = trainingKeys(predictor.preparation, table, trainingRows)
  return {
    model: {
      ...predictor,
      fittedTarget,
      settings,
      data: { ...data, ...(rowKeys && { rowKeys }) },
      fitSeconds
    },
    notes: [...findings, ...notes]
  }
}

function checkFeatures({ features, target, weightBy }: FitSettings): void {
  if (weightBy !== null && features.includes(weightBy))
    throw badSettings(`“${weightBy}” weights the rows, so it cannot be a feature too.`, {
      label: 'Leave it out',
      change: { features: features.filter((name) => name !== weightBy) }
    })
  if (features.length === 0)
    throw new MarginError(
      'no-features',
      `There are no features ${target ? `to predict “${target}” from` : 'to compare the rows by'}. Choose at least one.`
    )
  if (features.includes(target))
    throw badSettings(
      `“${target}” is the target, so it cannot be a feature too: the model would only read the answer.`,
      { label: 'Leave it out', change: { features: features.filter((name) => name !== target) } }
    )
  const seen = new Set<string>()
  const repeated = features.find((name) => seen.size === seen.add(name).size)
  if (repeated !== undefined) throw badSettings(`The feature “${repeated}” is listed twice.`)
}

function sharesRows(earlier: Model, { data, settings }: Pick<Model, 'data' | 'settings'>): boolean {
  const rows = earlier.data.trainingRows
  return (
    earlier.data.fingerprint === data.fingerprint &&
    canonicalJson(earlier.data.formulas ?? []) === canonicalJson(data.formulas ?? []) &&
    agreeIn([...affecting('target'), 'positive'], earlier.settings, settings) &&
    rows.length === data.trainingRows.length &&
    rows.every((row, index) => row === data.trainingRows[index])
  )
}
