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
import type { ModelDocument } from '#files/model-file/model-file'
import { stemOf } from '#presentation/model-formats'
import { formulaFlags } from '../formula-flag'
import { readFlagsFor } from '../read-flags'
import { flagsFor } from '../settings-flags'
import { shellCaveat, shellLine } from '../shell-words'

export interface TrainCommand {
  line: string
  /** What to know before the line can be expected to give this model. */
  caveats: string[]
}

/** These say what the model is, or have a default that depends on the table, so they are always spelt out. */
const ALWAYS_SAID: SettingName[] = [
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

function settingsToSay(settings: FitSettings): Partial<FitSettings> {
  const isSaid = (name: SettingName): boolean => {
    const matters = name === 'cost' || applies(name, settings.kernel, settings.task ?? undefined)
    return (ALWAYS_SAID.includes(name) && matters) || !agreeIn([name], settings, defaultSettings)
  }
  return pickSettings(settings, settingNames.filter(isSaid))
}

/** How to read the training file. Part of a file must first be exported, and that plain CSV needs only its columns' types. */
export function readOptionsOf({ source, model }: ModelDocument): ReadOptions {
  if (!source?.subset) return source?.options ?? {}
  const special = sourceColumns(model.preparation).filter(({ type, gaps }) => type !== 'number' || gaps)
  return { columns: special.map(({ name, type, gaps }) => ({ name, type, gaps })) }
}

/** The arguments of the `margin train` that fits this model again. */
export function trainArguments(document: ModelDocument): string[] {
  const { source, model } = document
  const file = source && !source.subset ? source.fileName : `${stemOf(model.data.name)}.csv`
  return [
    'train',
    file.startsWith('-') ? `./${file}` : file,
    ...readFlagsFor(readOptionsOf(document)),
    ...formulaFlags(model.data.formulas),
    ...flagsFor(settingsToSay({ ...model.settings, task: model.fittedTarget.task })),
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
  const caveats = [
    source?.subset &&
      `“${model.data.name}” ${source.joined ? 'joins the rows of several files' : `is only part of “${source.fileName}”`}, so first choose “Export as CSV” in its menu in the list of datasets.`,
    !isFinished(model.svm) && 'This fit is unfinished, so the command may end at another point.',
    warmStarted &&
      'This fit started from the one before it, so the two may differ within the tolerance. A saved model is exactly the command’s.',
    tuningEffect(model.settings) &&
      'It fits the tuned settings without searching, so it cannot know that its cross-validated score is optimistic.',
    shellCaveat(words, platform)
  ]
  return {
    line: shellLine(words, platform),
    caveats: caveats.filter((caveat) => typeof caveat === 'string')
  }
}
