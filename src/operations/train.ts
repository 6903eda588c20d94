import { withCodesAsLevels } from '#core/features/codes'
import { checkOneClassPredicted } from '#core/pipeline/diagnose'
import { fitModel, type FitOptions, type NamedTable } from '#core/pipeline/fit'
import type { Model } from '#core/pipeline/model'
import { checkSettings, type FitSettings, stakeNames } from '#core/settings/settings'
import type { Engine } from '#core/svm/engine'
import type { Table } from '#core/table/table'
import { thresholdFor } from '#core/tasks/class-rule'
import type { Work } from '#core/work'
import { describeFitNote } from '#presentation/fit-notes'

/** Fits a model, and puts its warnings into words. The window and the command both start here. */
export async function trainModel(
  data: NamedTable,
  settings: FitSettings,
  runner: { engine: Engine; work: Work },
  options: FitOptions = {}
): Promise<Model> {
  const { model, notes } = await fitModel(data, settings, runner, {
    now: () => performance.now(),
    ...options
  })
  return { ...model, warnings: notes.map((note) => describeFitNote(note, model)) }
}

/** A change of only these settings needs no new fit. */
export const decisionNames = ['threshold' as const, 'goal' as const, ...stakeNames]

type Decision = Pick<FitSettings, 'threshold'> & Partial<Pick<FitSettings, (typeof decisionNames)[number]>>

/** Returns the model that a fit with this decision would, without fitting. A null threshold restores the usual one. */
export async function withDecision(
  table: Table,
  model: Model,
  decision: Decision,
  work: Work
): Promise<Model> {
  if (decision.threshold === model.settings.threshold)
    return { ...model, settings: { ...model.settings, ...decision } }
  const calibrated = model.calibration !== null
  const settings = checkSettings({ ...model.settings, probability: calibrated, ...decision })
  const changed = { ...model, settings, threshold: thresholdFor(settings, model.fittedTarget, calibrated) }

  // Two of the fit's warnings depend on the threshold. It is no longer one that the fit moved, but it may leave one class.
  const warnings = model.warnings.filter(
    ({ code }) => code !== 'one-prediction' && code !== 'moved-threshold'
  )
  const [note] = await checkOneClassPredicted(changed, withCodesAsLevels(table, settings), work)
  if (note) warnings.push(describeFitNote(note, changed))
  return { ...changed, warnings }
}
