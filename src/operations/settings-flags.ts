// Converts between settings and command-line flags, in both directions.
import { transformKinds } from '#core/features/transform'
import type { SelectionMethod } from '#core/settings/selection'
import type { Setting, ValueKind } from '#core/settings/setting'
import {
  defaultSettings,
  type FitSettings,
  type SettingName,
  settingNames,
  settingTable
} from '#core/settings/settings'
import type { settingDefinitions } from '#core/settings/table'
import { splitColumn } from '#core/splits/split'
import { goals } from '#core/tasks/metrics'
import { badValue, dashed, oneOf, readList, readNumber, writeList } from './flag-values'
import { readTransforms, writeTransforms } from './transform-flag'

export interface SettingFlag {
  name: string
  /** The placeholder for the flag's value in the help. A switch has none. */
  value?: string
  help: string
  /** True for a flag that may be given many times. */
  repeats?: boolean
  read(...texts: string[]): Partial<FitSettings>
  /** Returns the flag's value for these settings: true for a switch that is on, or null to omit the flag. */
  write(settings: Partial<FitSettings>): string | string[] | true | null
}

function readValue(flag: string, kind: ValueKind, text: string): unknown {
  if (kind === 'number') return readNumber(flag, text)
  if (kind === 'switch') return true
  if (typeof kind === 'string') return text
  // Otherwise `kind` is an object whose keys are the allowed values.
  if (Object.hasOwn(kind, text.toLowerCase())) return text.toLowerCase()
  throw badValue(flag, text, `one of ${Object.keys(kind).join(', ')}`)
}

function placeholderFor(kind: ValueKind): string {
  return typeof kind === 'string' ? kind : Object.keys(kind).join('|')
}

/** Builds the flag for a setting with a single value, from its entry in `settingTable`. */
function plainFlag(
  setting: SettingName,
  kind: ValueKind,
  { name, value, help }: NonNullable<Setting['flag']>
): SettingFlag {
  // The help omits a default that depends on the data, or that is off, empty or 0.
  const fixedDefault = settingTable[setting].decided ? null : defaultSettings[setting]
  return {
    name,
    value: kind === 'switch' ? undefined : (value ?? placeholderFor(kind)),
    help: fixedDefault ? `${help} (default: ${String(fixedDefault)})` : help,
    read: (text) => ({ [setting]: readValue(name, kind, text) }),
    write(settings) {
      const current = settings[setting] ?? null
      if (current === null || current === false) return null
      return current === true ? true : String(current)
    }
  }
}

function splitFlag(by: 'group' | 'time', help: string): SettingFlag {
  return {
    name: `--${by}-by`,
    value: 'column',
    help,
    read: (column) => ({ split: { by, column } }),
    write: ({ split }) => (split?.by === by ? splitColumn(split) : null)
  }
}

function selectFlag(method: SelectionMethod, name: string, help: string): SettingFlag {
  return {
    name,
    value: 'k',
    help,
    read: (text) => ({ select: { method, count: readNumber(name, text) } }),
    write: ({ select }) => (select?.method === method ? String(select.count) : null)
  }
}

function readWeights(text: string): FitSettings['classWeights'] {
  if (text === 'balanced' || text === 'equal') return text
  return readList(text).map((entry) => {
    const separator = entry.lastIndexOf('=')
    if (separator < 0) throw badValue('--class-weight', text, '“balanced”, or weights such as a=2,b=1')
    return {
      name: entry.slice(0, separator),
      weight: readNumber('--class-weight', entry.slice(separator + 1), 'a number for each class')
    }
  })
}

/** The settings for which the table of settings declares no flag. */
type WithoutFlag = {
  [Name in SettingName]: (typeof settingDefinitions)[Name] extends { flag: object } ? never : Name
}[SettingName]

/** The flags of settings that need their own parsing. */
const customFlags: Record<WithoutFlag, SettingFlag[]> = {
  features: [
    {
      name: '--features',
      value: 'a,b',
      help: 'the columns to predict it from (default: every usable one)',
      read: (text) => ({ features: readList(text) }),
      write: ({ features }) => (features ? writeList(features) : null)
    }
  ],
  transforms: [
    {
      name: '--transform',
      value: 'column=log|rank|…',
      help: `how a feature, or the target, is prepared; join several with +, and repeat it for each column: ${transformKinds.join(', ')}. With --features, a column gets no transform that you do not give. “none” gives none at all`,
      repeats: true,
      read: (...texts) => ({ transforms: readTransforms(texts) }),
      write: ({ transforms }) => (transforms ? writeTransforms(transforms) : null)
    }
  ],
  select: [
    selectFlag('top', '--select-top', 'keep the k most relevant features, chosen inside each split'),
    selectFlag(
      'eliminate',
      '--select-recursive',
      'keep k features by recursive elimination, inside each split'
    )
  ],
  goal: [
    {
      name: '--metric',
      value: 'name',
      help: `the goal to judge by: ${goals.map(dashed).join(', ')} (default: accuracy; balanced-accuracy for a rare or weighted class; roc-auc with stakes; rmse for a number)`,
      read: (text) => ({ goal: oneOf('--metric', goals, text) }),
      write: ({ goal }) => (goal ? dashed(goal) : null)
    }
  ],
  cost: [
    {
      ...plainFlag('cost', 'number', {
        name: '-C',
        value: 'number|hard',
        help: 'the cost of a margin violation'
      }),
      read: (text) => ({
        cost: text === 'hard' ? text : readNumber('-C', text, 'a number greater than 0, or “hard”')
      })
    }
  ],
  classWeights: [
    {
      name: '--class-weight',
      value: 'equal|balanced|a=2,b=1',
      help: 'multiplies C for each class (default: balanced for a rare class, and else equal)',
      read: (text) => ({ classWeights: readWeights(text) }),
      write: ({ classWeights }) =>
        Array.isArray(classWeights)
          ? writeList(classWeights.map(({ name, weight }) => `${name}=${weight}`))
          : (classWeights ?? null)
    }
  ],
  split: [
    splitFlag('group', 'keep rows with the same value on one side of every split'),
    splitFlag('time', 'hold out the latest rows by this column'),
    {
      name: '--copies-in',
      value: 'a,b',
      help: 'keep rows that agree in all these columns on one side of every split',
      read: (text) => ({ split: { by: 'copies', columns: readList(text) } }),
      write: ({ split }) => (split?.by === 'copies' ? writeList(split.columns) : null)
    },
    {
      name: '--split',
      value: 'random',
      help: 'split at random, even where the rows are in time order, in groups or copied',
      read: (text) => ({ split: { by: oneOf('--split', ['random'] as const, text) } }),
      write: ({ split }) => (split?.by === 'random' ? 'random' : null)
    }
  ],
  refit: [
    {
      name: '--refit',
      help: 'learn from all rows in the end, keeping the scores from before (the default, except with --sample)',
      read: () => ({ refit: true }),
      write: ({ refit }) => (refit ? true : null)
    },
    {
      name: '--no-refit',
      help: 'learn only from the training rows',
      read: () => ({ refit: false }),
      write: ({ refit }) => (refit === false ? true : null)
    }
  ],
  tuned: []
}

export const settingFlags: SettingFlag[] = settingNames.flatMap((name) => {
  const { kind = 'text', flag } = settingTable[name]
  return flag ? [plainFlag(name, kind, flag)] : customFlags[name as WithoutFlag]
})

/** Returns the command-line arguments for these settings. */
export function flagsFor(settings: Partial<FitSettings>): string[] {
  return settingFlags.flatMap(({ name, write }) => {
    const value = write(settings)
    if (value === null) return []
    if (value === true) return [name]
    const texts = Array.isArray(value) ? value : [value]
    // A value that starts with a dash is joined to its flag, so that it is not taken for another flag.
    return texts.flatMap((text) =>
      text.startsWith('-') && name.startsWith('--') ? [`${name}=${text}`] : [name, text]
    )
  })
}
