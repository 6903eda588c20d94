// Writes the `margin train` command that fits a model again.
import { sourceColumns } from '#core/features/preparation'
import { isFinished } from '#core/pipeline/model'
import {
  agreeIn,
  applies,
  defaultSettings,
  type FitSettings,
  pickSettings,
  type SettingName,
  settingNames
} from '#core/settings/settings'
import { tuningEffect } from '#core/settings/tuned'
import type { ReadOptions } from '#core/table/read-options'
import type { ModelDocument } from '#files/model-file/document'
import { stemOf } from '#presentation/model-formats'
import { formulaFlags } from '../formula-flag'
import { readFlagsFor } from '../read-flags'
import { flagsFor } from '../settings-flags'
import { shellCaveat, shellLine } from '../shell-words'

export interface TrainCommand {
  line: string
  /** Reasons why the command may not reproduce the model exactly. */
  caveats: string[]
}

/**
 * Settings that are written even at their default, because they define the model or their default depends on the table.
 */
const ALWAYS_WRITTEN: SettingName[] = [
  'features',
  'transforms',
  'kernel',
  'cost',
  'loss',
  'classWeights',
  'extremes',
  'floor',
  'total',
  'split',
  'refit'
]

function settingsToWrite(settings: FitSettings): Partial<FitSettings> {
  function isWritten(name: SettingName): boolean {
    const isDefault = agreeIn([name], settings, defaultSettings)
    const matters = name === 'cost' || applies(name, settings.kernel, settings.task ?? undefined)
    return !isDefault || (matters && ALWAYS_WRITTEN.includes(name))
  }
  return pickSettings(settings, settingNames.filter(isWritten))
}

/**
 * Returns the read options for the training file. A subset must first be exported as plain CSV, which needs only the
 * column types and the missing-value markers.
 */
export function readOptionsOf({ source, model }: ModelDocument): ReadOptions {
  if (!source?.subset) return source?.options ?? {}
  const notPlainNumbers = sourceColumns(model.preparation).filter(
    ({ type, gaps }) => type !== 'number' || gaps
  )
  return { columns: notPlainNumbers.map(({ name, type, gaps }) => ({ name, type, gaps })) }
}

export function trainArguments(document: ModelDocument): string[] {
  const { source, model } = document
  const file = source && !source.subset ? source.fileName : `${stemOf(model.data.name)}.csv`
  return [
    'train',
    file.startsWith('-') ? `./${file}` : file,
    ...readFlagsFor(readOptionsOf(document)),
    ...formulaFlags(model.data.formulas),
    ...flagsFor(settingsToWrite({ ...model.settings, task: model.fittedTarget.task })),
    '--out',
    'model.json'
  ]
}

export function trainCommand(
  document: ModelDocument,
  warmStarted = false,
  platform = process.platform
): TrainCommand {
  const { source, model } = document
  const words = ['margin', ...trainArguments(document)]
  const caveats: string[] = []
  if (source?.subset) {
    let origin = source.joined ? 'joins the rows of several files' : `is only part of “${source.fileName}”`
    if (document.steps) origin = 'is made from its files by steps'
    caveats.push(
      `“${model.data.name}” ${origin}, so first write it to one file: with “Export as CSV” in its menu in the list of datasets, or with “margin prepare”.`
    )
  }
  if (!isFinished(model)) caveats.push('This fit is unfinished, so the command may end at another point.')
  if (warmStarted)
    caveats.push(
      'This fit started from the one before it, so the command’s model may differ from it within the tolerance. Once you save the model, the two are the same.'
    )
  if (tuningEffect(model.settings))
    caveats.push(
      'The command fits the tuned settings without searching, so it cannot know that its cross-validated score is optimistic.'
    )
  const quotingCaveat = shellCaveat(words, platform)
  if (quotingCaveat) caveats.push(quotingCaveat)
  return { line: shellLine(words, platform), caveats }
}
