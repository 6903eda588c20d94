import { MarginError } from '../errors'
import { holdoutSplit, stratifiedSample } from '../splits/split'
import type { Engine } from '../svm/engine'
import type { Table } from '../table/table'
import type { Work } from '../work'
import { diagnose } from './diagnose'
import { fingerprint } from '../table/fingerprint'
import { learn, type LearnOptions } from './learn'
import type { Model } from './model'
import { checkSettings, type FitSettings } from '../settings/settings'
import { readTarget, type Target } from '../tasks/target'

export interface NamedTable {
  name: string
  table: Table
}

export interface FitOptions extends Omit<LearnOptions, 'warmStart'> {
  /** An earlier model to start from. It is passed over unless it was fitted to the same rows and target. */
  startFrom?: Model
}

/** The rows that a fit with these settings learns from, and those that it must never see. */
export interface FitPlan {
  settings: FitSettings
  target: Target
  trainingRows: Int32Array
  holdoutRows: Int32Array
}

export function planFit(table: Table, unchecked: FitSettings): FitPlan {
  const settings = checkSettings(unchecked)
  const target = readTarget(table, settings)
  checkFeatures(settings)
  if (target.task === 'regress' && settings.cost === 'hard') {
    throw new MarginError('bad-settings', 'A hard margin is for classes. Regression needs a number for C.', {
      usage: true,
      remedies: [{ label: 'Use C = 1', change: { cost: 1 } }]
    })
  }
  const { train, test } = holdoutSplit(table, target, settings)
  const trainingRows = stratifiedSample(target, train, settings.sampleRows ?? Infinity, settings.seed)
  if (trainingRows.length < 2)
    throw new MarginError(
      'too-few-rows',
      `Only one row is left to learn “${target.name}” from. A model needs at least two.`
    )
  return { settings, target, trainingRows, holdoutRows: test }
}

export async function fitModel(
  { name, table }: NamedTable,
  unchecked: FitSettings,
  engine: Engine,
  work: Work,
  options: FitOptions = {}
): Promise<Model> {
  const { settings, target, ...split } = planFit(table, unchecked)
  const { trainingRows, holdoutRows } = settings.refit
    ? { trainingRows: target.rows, holdoutRows: new Int32Array(0) }
    : split
  const data = { name, fingerprint: fingerprint(table), rowCount: table.rowCount, trainingRows, holdoutRows }
  const context = { table, target, engine }
  const { startFrom, ...rest } = options
  const warmStart = startFrom && sharesRows(startFrom, { data, settings }) ? startFrom.svm : undefined
  const { predictor, fitSeconds, warnings } = await learn(context, trainingRows, settings, work, {
    ...rest,
    warmStart
  })
  const findings = await diagnose(context, trainingRows, predictor, settings, work)
  return { ...predictor, settings, data, fitSeconds, warnings: [...findings, ...warnings] }
}

function checkFeatures({ features, target }: FitSettings): void {
  if (features.length === 0)
    throw new MarginError(
      'no-features',
      `There are no features to predict “${target}” from. Choose at least one.`
    )
  if (features.includes(target)) {
    throw new MarginError(
      'bad-settings',
      `“${target}” is the target, so it cannot be a feature too: the model would only read the answer.`,
      {
        usage: true,
        remedies: [
          { label: 'Leave it out', change: { features: features.filter((name) => name !== target) } }
        ]
      }
    )
  }
  const seen = new Set<string>()
  const repeated = features.find((name) => seen.size === seen.add(name).size)
  if (repeated !== undefined)
    throw new MarginError('bad-settings', `The feature “${repeated}” is listed twice.`, { usage: true })
}

function sharesRows(earlier: Model, { data, settings }: Pick<Model, 'data' | 'settings'>): boolean {
  const rows = earlier.data.trainingRows
  return (
    earlier.data.fingerprint === data.fingerprint &&
    (['target', 'task', 'positive'] as const).every((key) => earlier.settings[key] === settings[key]) &&
    rows.length === data.trainingRows.length &&
    rows.every((row, index) => row === data.trainingRows[index])
  )
}
