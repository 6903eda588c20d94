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

/** Fits a model and turns its notes into warning messages. Used by both the window and the command. */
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

/** The "decision" settings, which affect how scores are used but not the SVM. Changing them needs no new fit. */
export const decisionNames = ['threshold' as const, 'goal' as const, ...stakeNames]

type Decision = Pick<FitSettings, 'threshold'> & Partial<Pick<FitSettings, (typeof decisionNames)[number]>>

/** Applies a new threshold, goal or stakes to a model without refitting. A null threshold restores the default. */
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

  // Two warnings depend on the threshold. "moved-threshold" no longer applies, and "one-prediction" is checked again.
  const warnings = model.warnings.filter(
    ({ code }) => code !== 'one-prediction' && code !== 'moved-threshold'
  )
  const [note] = await checkOneClassPredicted(changed, withCodesAsLevels(table, settings), work)
  if (note) warnings.push(describeFitNote(note, changed))
  return { ...changed, warnings }
}
