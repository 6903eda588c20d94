// The flags of `margin prepare` that make steps. Some start a step, and the others add to the one before them.
import { type Command, Option } from 'commander'
import { usage } from '#core/errors'
import { parseFormula } from '#core/formulas/parse'
import { parseIsoDate } from '#core/formulas/terms'
import { quoted } from '#core/phrases'
import { findColumn, type NamedInput, neededColumn } from '#core/steps/context'
import { withCorrection } from '#core/steps/correct'
import {
  type EarlierValue,
  type Period,
  periodUnits,
  type Step,
  type StepOf,
  type Summary
} from '#core/steps/step'
import { suggestKey, suggestUnit, usualOutcomeDays } from '#core/steps/suggest'
import { spanOfDays } from '#core/steps/summarise'
import { hasLevels, type Table } from '#core/table/table'
import { badValue, oneOf, readList, readNumber } from '#operations/flag-values'
import { readFormula } from '#operations/formula-flag'

/** One step's flags: the one that starts it, and the values of those that follow. */
export interface StepFlags {
  flag: string
  text: string
  details: Map<string, string[]>
}

/** What a step's flags are read against: the table as the steps before it left it, and any table that it joins. */
interface StepTables {
  table: Table
  other: NamedInput | null
}

interface StartingFlag {
  value?: string
  help: string
  /** The flags that may follow it. */
  takes?: string[]
  read(flags: StepFlags, tables: StepTables): Step
}

const SUMMARY_FLAGS = ['--measure', '--outcome', '--time', '--cutoff', '--outcome-days', '--history-days']

const lastOf = ({ details }: StepFlags, flag: string): string | undefined => details.get(flag)?.at(-1)

function readWhole(flags: StepFlags, flag: string): number | undefined {
  const text = lastOf(flags, flag)
  if (text === undefined) return undefined
  const expected = 'a whole number from 1'
  const number = readNumber(flag, text, expected)
  if (!Number.isInteger(number) || number < 1) throw badValue(flag, text, expected)
  return number
}

function readPeriod(flags: StepFlags, table: NamedInput, time: string | null): Period | null {
  const outcomes = flags.details.get('--outcome')?.map((text) => readFormula(text, '--outcome')) ?? []
  const cutoff = lastOf(flags, '--cutoff') ?? null
  const [askedOutcomeDays, askedHistoryDays] = ['--outcome-days', '--history-days'].map((flag) =>
    readWhole(flags, flag)
  )
  if (outcomes.length === 0 && (cutoff ?? askedOutcomeDays ?? askedHistoryDays) === undefined) return null
  const column = time === null ? null : neededColumn(table, time)
  const span = column?.type === 'date' ? spanOfDays(column.values) : null
  if (!span) throw usage('To split the rows at a date, name a column of dates with --time.')
  const fixedDay = cutoff === null ? null : parseIsoDate(cutoff)
  if (cutoff !== null && fixedDay === null) throw badValue('--cutoff', cutoff, 'a date such as 2024-10-01')
  const outcomeDays = askedOutcomeDays ?? (fixedDay === null ? usualOutcomeDays(span) : span.end - fixedDay)
  const historyDays = askedHistoryDays ?? (fixedDay ?? span.end - outcomeDays) - span.start
  return { cutoff, outcomeDays: Math.max(1, outcomeDays), historyDays: Math.max(1, historyDays), outcomes }
}

function readSummary(flags: StepFlags, table: NamedInput): Summary {
  const time = lastOf(flags, '--time') ?? null
  const measures = flags.details.get('--measure')?.map((text) => readFormula(text, '--measure')) ?? []
  return { measures, time, period: readPeriod(flags, table, time) }
}

function readJoin(flags: StepFlags, { table, other }: StepTables): StepOf<'join'> {
  if (!other?.name) throw new Error('A join’s table is read before its step.')
  const given = flags.details.get('--on')?.flatMap(readList)
  const on = given?.map((key) => {
    const equalsSign = findColumn(table, key) ? -1 : key.indexOf('=')
    return equalsSign < 0
      ? { own: key, other: key }
      : { own: key.slice(0, equalsSign), other: key.slice(equalsSign + 1) }
  })
  const key = on ?? suggestKey(table, other, other.name)
  if (key.length === 0)
    throw usage(`Margin found no column on which to join ${quoted(flags.text)}. Name one with --on.`)
  const isSummary = SUMMARY_FLAGS.some((flag) => flags.details.has(flag))
  return {
    kind: 'join',
    table: other.name,
    on: key,
    omitted: [],
    summary: isSummary ? readSummary(flags, other) : null
  }
}

/** Reads NAME=LAG([column], back) or NAME=MEAN([column], window, back). Both numbers count periods. */
function readEarlierValue(text: string): EarlierValue {
  const { name, text: expression } = readFormula(text, '--earlier')
  const tree = parseFormula(expression)
  const [column, ...rest] = tree.kind === 'call' ? tree.arguments : []
  const [first = 1, second = 1] = rest.map((node) => (node.kind === 'number' ? node.value : NaN))
  const kind = tree.kind === 'call' ? tree.name.toUpperCase() : ''
  const isValid = [first, second].every((count) => Number.isInteger(count) && count >= 1)
  if (column?.kind === 'column' && isValid) {
    if (kind === 'LAG' && rest.length <= 1) return { name, column: column.name, back: first, window: 1 }
    if (kind === 'MEAN' && rest.length <= 2) return { name, column: column.name, back: second, window: first }
  }
  throw badValue(
    '--earlier',
    text,
    'NAME=LAG([column], 1) or NAME=MEAN([column], 3), with whole numbers from 1'
  )
}

function readEarlier(flags: StepFlags, { table }: StepTables): StepOf<'earlier'> {
  const time = neededColumn(table, flags.text)
  const groups = flags.details.get('--within')?.flatMap(readList) ?? []
  const keys = groups.map((name) => neededColumn(table, name))
  const period = lastOf(flags, '--period')
  const usualUnit = (): StepOf<'earlier'>['unit'] => (hasLevels(time) ? 'row' : suggestUnit(time, keys))
  return {
    kind: 'earlier',
    time: time.name,
    unit: period === undefined ? usualUnit() : oneOf('--period', periodUnits, period),
    groups,
    values: flags.details.get('--earlier')?.map(readEarlierValue) ?? [],
    ahead: readWhole(flags, '--ahead') ?? 0
  }
}

function readCorrection({ text }: StepFlags, { table }: StepTables): Step {
  const [, row, column, value] = /^(\d+):([^=]+)=(.*)$/s.exec(text) ?? []
  if (!row) throw badValue('--correct', text, 'a row’s number, a column and a value, as in 62:port=S')
  return {
    kind: 'correct',
    corrections: withCorrection(table, [], { row: Number(row) - 1, column, text: value })
  }
}

function readRename({ text }: StepFlags): Step {
  const equalsSign = text.lastIndexOf('=')
  const to = text.slice(equalsSign + 1)
  if (equalsSign < 0 || to === '')
    throw badValue('--rename-column', text, 'a column and its new name, as in amt=amount')
  return { kind: 'rename', renames: [{ from: text.slice(0, equalsSign), to }] }
}

const startingFlags: Record<string, StartingFlag> = {
  '--formula': {
    value: 'name=expression',
    help: 'add a computed column',
    read: ({ text }) => ({ kind: 'formula', ...readFormula(text) })
  },
  '--where': {
    value: 'condition',
    help: 'keep the rows for which it is true',
    read: ({ text }) => ({ kind: 'where', condition: text, keep: true })
  },
  '--unless': {
    value: 'condition',
    help: 'leave out the rows for which it is true',
    read: ({ text }) => ({ kind: 'where', condition: text, keep: false })
  },
  '--unique': { help: 'remove duplicate rows', read: () => ({ kind: 'distinct', columns: [] }) },
  '--unique-by': {
    value: 'a,b',
    help: 'keep the first of the rows that are equal in these columns',
    read: ({ text }) => ({ kind: 'distinct', columns: readList(text) })
  },
  '--rename-column': { value: 'column=name', help: 'rename a column', read: readRename },
  '--remove': {
    value: 'a,b',
    help: 'remove columns',
    read: ({ text }) => ({ kind: 'remove', columns: readList(text) })
  },
  '--correct': { value: 'row:column=value', help: 'correct one cell', read: readCorrection },
  '--per': {
    value: 'a,b',
    help: 'make one row for each key',
    takes: SUMMARY_FLAGS,
    read: (flags, { table }) => ({
      kind: 'summarise',
      keys: readList(flags.text),
      summary: readSummary(flags, table)
    })
  },
  '--join': {
    value: 'file',
    help: 'add that file’s columns or, with --measure, a summary of its rows',
    takes: ['--on', ...SUMMARY_FLAGS],
    read: readJoin
  },
  '--over': {
    value: 'column',
    help: 'add earlier values, in the order of this column',
    takes: ['--within', '--period', '--earlier', '--ahead'],
    read: readEarlier
  }
}

const followingFlags: Record<string, [value: string, help: string]> = {
  '--on': ['a,b', 'after --join: the key; OURS=THEIRS pairs two names (default: as Margin suggests)'],
  '--measure': ['name=expression', 'after --per or --join: such as “spent=SUM([amount])” (repeatable)'],
  '--time': ['column', 'after --per or --join: orders the rows for FIRST, LAST and the cutoff'],
  '--outcome': ['name=expression', 'like --measure, but on the rows from the cutoff onward (repeatable)'],
  '--cutoff': ['date', 'the outcome’s first day (default: it moves with the end of the rows)'],
  '--outcome-days': ['n', 'how many days the outcome covers'],
  '--history-days': ['n', 'how many days before the cutoff the measures cover (default: all)'],
  '--within': ['a,b', 'after --over: the groups that each have their own series'],
  '--period': ['unit', `after --over: ${periodUnits.join(', ')} (default: detected)`],
  '--earlier': ['name=expression', 'after --over: LAG([sales], 1) or MEAN([sales], 3) (repeatable)'],
  '--ahead': ['n', 'after --over: add rows for the next n periods']
}

/** Declares the flags. Returns an empty list, to which parsing the command adds each step's flags in order. */
export function addStepFlags(command: Command): StepFlags[] {
  const steps: StepFlags[] = []

  function declare(flag: string, value: string | undefined, help: string, use: (text: string) => void): void {
    const option = new Option(value ? `${flag} <${value}>` : flag, help)
    command.addOption(option.helpGroup('Steps, which run in the order of their flags:'))
    command.on(`option:${option.name()}`, (text = '') => use(text))
  }

  for (const [flag, { value, help }] of Object.entries(startingFlags))
    declare(flag, value, help, (text) => steps.push({ flag, text, details: new Map() }))
  for (const [flag, [value, help]] of Object.entries(followingFlags)) {
    declare(flag, value, help, (text) => {
      const step = steps.at(-1)
      const starters = Object.keys(startingFlags).filter((starter) =>
        startingFlags[starter].takes?.includes(flag)
      )
      if (!step || !starters.includes(step.flag)) throw usage(`${flag} must follow ${starters.join(' or ')}.`)
      step.details.set(flag, [...(step.details.get(flag) ?? []), text])
    })
  }
  return steps
}

export function readStep(flags: StepFlags, tables: StepTables): Step {
  return startingFlags[flags.flag].read(flags, tables)
}
