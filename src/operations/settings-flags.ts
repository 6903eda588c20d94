// The command's name for each setting, in both directions: to read a command line, and to write one.
import Papa from 'papaparse'
import { MarginError } from '#core/errors'
import { scalings } from '#core/features/feature-kind'
import type { SelectionMethod } from '#core/settings/selection'
import { defaultSettings, type FitSettings } from '#core/settings/settings'
import { kernelKinds } from '#core/svm/kernel'

export interface SettingFlag {
  name: string
  /** What the help shows for its value. A switch has none. */
  value?: string
  help: string
  read(text: string): Partial<FitSettings>
  /** The flag's value for these settings; true for a switch that is on; null if the flag says nothing of them. */
  write(settings: Partial<FitSettings>): string | true | null
}

function badValue(flag: string, text: string, expected: string): MarginError {
  return new MarginError('bad-usage', `${flag} takes ${expected}, not “${text}”.`, { usage: true })
}

export function readNumber(flag: string, text: string, expected = 'a number'): number {
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim())) throw badValue(flag, text, expected)
  return Number(text)
}

/** A list is one line of CSV, so a name that holds a comma goes in double quotes. */
function readList(text: string): string[] {
  if (text.includes('"')) {
    // Papa Parse takes a quote that follows a space for plain text.
    const tight = text.replace(/\s*("(?:[^"]|"")*"|[^,]*?)\s*(,|$)/g, '$1$2')
    return Papa.parse<string[]>(tight, { delimiter: ',', newline: '\n' }).data.flat()
  }
  return text
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean)
}

function writeList(items: string[]): string {
  return Papa.unparse([items], { quotes: items.map((item) => item !== item.trim()) })
}

function plainFlag<Key extends keyof FitSettings>(
  key: Key,
  name: string,
  value: string,
  help: string,
  read: (text: string) => FitSettings[Key]
): SettingFlag {
  const usual = (defaultSettings as Partial<FitSettings>)[key] ?? null
  return {
    name,
    value,
    help: usual === null ? help : `${help} (default: ${String(usual)})`,
    read: (text) => ({ [key]: read(text) }),
    write: (settings) =>
      settings[key] === undefined || settings[key] === null ? null : String(settings[key])
  }
}

type NumberSetting = {
  [Key in keyof FitSettings]: number extends FitSettings[Key] ? Key : never
}[keyof FitSettings]

function numberFlag(key: NumberSetting, name: string, value: string, help: string): SettingFlag {
  return plainFlag(key, name, value, help, (text) => readNumber(name, text))
}

function choiceFlag<Key extends keyof FitSettings>(
  key: Key,
  choices: readonly (FitSettings[Key] & string)[],
  help: string
): SettingFlag {
  return plainFlag(key, `--${key}`, choices.join('|'), help, (text) => {
    const choice = choices.find((candidate) => candidate === text.toLowerCase())
    if (!choice) throw badValue(`--${key}`, text, `one of ${choices.join(', ')}`)
    return choice
  })
}

function splitFlag(by: 'group' | 'time', help: string): SettingFlag {
  return {
    name: `--${by}-by`,
    value: 'column',
    help,
    read: (column) => ({ split: { by, column } }),
    write: ({ split }) => (split?.by === by ? split.column : null)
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
    const at = entry.lastIndexOf('=')
    if (at < 0) throw badValue('--class-weight', text, '“balanced”, or weights such as a=2,b=1')
    return {
      name: entry.slice(0, at),
      weight: readNumber('--class-weight', entry.slice(at + 1), 'a number for each class')
    }
  })
}

export const settingFlags: SettingFlag[] = [
  plainFlag('target', '--target', 'column', 'the column to predict (required)', String),
  {
    name: '--features',
    value: 'a,b',
    help: 'the columns to predict it from (default: every usable one)',
    read: (text) => ({ features: readList(text) }),
    write: ({ features }) => (features ? writeList(features) : null)
  },
  selectFlag('top', '--select-top', 'keep the k most relevant features, chosen inside each split'),
  selectFlag(
    'eliminate',
    '--select-recursive',
    'keep k features by recursive elimination, inside each split'
  ),
  choiceFlag('task', ['classify', 'regress'], 'by default, from the target’s values'),
  plainFlag('positive', '--positive', 'class', 'the class that a positive score means', String),
  choiceFlag('kernel', kernelKinds, 'the kernel'),
  plainFlag('cost', '-C', 'number|hard', 'the cost of a margin violation', (text) =>
    text === 'hard' ? text : readNumber('-C', text, 'a number greater than 0, or “hard”')
  ),
  numberFlag('gamma', '--gamma', 'number', 'γ (default: 1 / (columns × variance))'),
  numberFlag('degree', '--degree', 'number', 'the polynomial’s degree'),
  numberFlag(
    'coef0',
    '--coef0',
    'number',
    'the kernel’s constant (default: 1 for polynomial, 0 for sigmoid)'
  ),
  numberFlag('epsilon', '--epsilon', 'number', 'regression: the errors that cost nothing'),
  {
    name: '--class-weight',
    value: 'balanced|a=2,b=1',
    help: 'multiplies C for each class (default: equal)',
    read: (text) => ({ classWeights: readWeights(text) }),
    write: ({ classWeights }) =>
      Array.isArray(classWeights)
        ? writeList(classWeights.map(({ name, weight }) => `${name}=${weight}`))
        : (classWeights ?? null)
  },
  {
    name: '--probability',
    help: 'calibrate probabilities on out-of-fold scores',
    read: () => ({ probability: true }),
    write: ({ probability }) => probability || null
  },
  numberFlag(
    'threshold',
    '--threshold',
    'number',
    'two classes: the score, or probability, at which a row is positive'
  ),
  choiceFlag('scale', scalings, 'how numbers are scaled'),
  choiceFlag('solver', ['auto', 'dual', 'primal'], 'the primal solver is for the linear kernel'),
  numberFlag('tolerance', '--tolerance', 'number', 'the largest KKT violation that is left'),
  numberFlag('timeLimitSeconds', '--time-limit', 'seconds', 'end each fit then, with an unfinished model'),
  numberFlag('sampleRows', '--sample', 'rows', 'fit on at most this many training rows'),
  numberFlag('holdout', '--holdout', 'share', 'the share of rows kept for the score; 0 for none'),
  numberFlag('folds', '--folds', 'k', 'cross-validation folds; 0 for none'),
  {
    name: '--refit',
    help: 'learn from all rows in the end, keeping the scores from before',
    read: () => ({ refit: true }),
    write: ({ refit }) => refit || null
  },
  splitFlag('group', 'keep rows with the same value on one side of every split'),
  splitFlag('time', 'hold out the latest rows by this column'),
  numberFlag('seed', '--seed', 'n', 'for every random choice')
]

/** The words of a command line that make these settings, or this change of them. */
export function flagsFor(settings: Partial<FitSettings>): string[] {
  return settingFlags.flatMap(({ name, write }) => {
    const value = write(settings)
    if (value === null) return []
    return value === true
      ? [name]
      : value.startsWith('-') && name.startsWith('--')
        ? [`${name}=${value}`]
        : [name, value]
  })
}
