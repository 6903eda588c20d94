// The flags that `train`, `tune` and `auto` share: declaring them, reading them and checking them.
import { type Command, Option } from 'commander'
import type { Choices } from '#core/defaults/decide'
import { usage } from '#core/errors'
import { checkSettings, defaultsFor, type FitSettings, hasStakes } from '#core/settings/settings'
import { stakeColumns } from '#core/settings/stakes'
import { columnNamed, type Table } from '#core/table/table'
import { hasClasses, needsTarget } from '#core/tasks/by-task'
import { readTarget } from '#core/tasks/tasks'
import { readNumber } from '#operations/flag-values'
import { type SettingFlag, settingFlags } from '#operations/settings-flags'
import { addFileFlags, type FileFlags } from './input-files'
import { addReadFlags } from './read-flags'

const MAX_THREADS = 256

/** The parsed flags. The flags for settings and for reading the file are present too, under their camelCase names. */
export interface FitFlags extends FileFlags, Record<string, unknown> {
  steps?: string
  out?: string
  json?: boolean
  yardsticks?: boolean
  threads?: string
  like?: string
  formula?: string[]
  metric?: string
  segmentBy?: string
  worthThreshold?: boolean
}

function optionFor({ name, value, help, repeats }: Omit<SettingFlag, 'read' | 'write'>): Option {
  const option = new Option(value ? `${name} <${value}>` : name, help)
  return repeats ? option.argParser((text: string, earlier: string[] = []) => [...earlier, text]) : option
}

export function addFitFlags(command: Command): Command {
  command
    .argument('<files...>', 'the table to learn from, or several to stack')
    .option('--steps <file>', 'first run these steps, as “margin prepare --save-steps” writes them')
    .option('--out <model>', 'write the model file')
    .option('--json', 'print JSON for a program')
    .option('--yardsticks', 'score boosted trees and a linear model on the same rows')
    .option('--segment-by <column>', 'add scores for each of that column’s levels')
    .option('--worth-threshold', 'set the threshold that gains most, by --benefit and --capacity')
    .option('--like <model>', 'repeat that model’s recipe on this file; other flags override it')
  command.addOption(
    optionFor({
      name: '--formula',
      value: 'name=expression',
      help: 'a computed column, such as “burden=[debt] / [net income]” (repeatable)',
      repeats: true
    }).helpGroup('Settings:')
  )
  for (const flag of settingFlags) command.addOption(optionFor(flag).helpGroup('Settings:'))
  command.addOption(
    new Option('--threads <n>', 'how many to use, or “all” (default: one for each core)').helpGroup(
      'Settings:'
    )
  )
  return addReadFlags(addFileFlags(command))
}

function checkExclusiveFlags(flags: FitFlags): void {
  if (flags.groupBy !== undefined && flags.timeBy !== undefined)
    throw usage('Give --group-by or --time-by, not both.')
  const splitFlags = [flags.groupBy, flags.timeBy, flags.copiesIn, flags.split].filter(
    (flag) => flag !== undefined
  )
  if (splitFlags.length > 1) throw usage('Give only one of --group-by, --time-by, --copies-in and --split.')
  if (flags.selectTop !== undefined && flags.selectRecursive !== undefined)
    throw usage('Give --select-top or --select-recursive, not both.')
}

/** Returns only the settings that were given as flags, without any defaults. */
export function readSettingFlags(flags: FitFlags): Partial<FitSettings> {
  checkExclusiveFlags(flags)
  const settings: Partial<FitSettings> = {}
  for (const flag of settingFlags) {
    const option = optionFor(flag)
    const value = flags[option.attributeName()]
    if (value === undefined) continue
    // --refit and --no-refit are two entries of `settingFlags`, but Commander stores one value for both: false if
    // --no-refit came last. Only the entry that matches the value is applied.
    const isNegativeFlag = option.negate
    const userGaveNegativeFlag = value === false
    if (isNegativeFlag !== userGaveNegativeFlag) continue
    const texts = [value].flat().map(String)
    Object.assign(settings, flag.read(...texts))
  }
  return settings
}

/** Reads the settings of a fit without --like. Throws if the target is missing or two settings conflict. */
export function readChoices(flags: FitFlags): Choices {
  const settings = readSettingFlags(flags)
  if (!needsTarget(settings)) settings.target ??= ''
  if (settings.target === undefined) throw usage('Name the column to predict with --target.')
  // These defaults are decided later. Their placeholders only avoid false conflicts with --basis and --benefit-by.
  const given = { ...defaultsFor(settings.task), ...settings }
  checkSettings({
    ...given,
    loss: settings.loss ?? (settings.basis ? 'squared' : 'hinge'),
    probability: given.probability || stakeColumns(given).length > 0
  })
  return { ...settings, target: settings.target }
}

/** Returns undefined for the default of one thread per core. `--threads all` means the same as no flag. */
export function readThreadCount({ threads }: FitFlags): number | undefined {
  if (threads === undefined || threads === 'all') return undefined
  const count = readNumber('--threads', threads)
  if (!Number.isInteger(count) || count < 1 || count > MAX_THREADS)
    throw usage(`--threads takes a whole number from 1 to ${MAX_THREADS}.`)
  return count
}

/** Throws if the flags ask for an assessment that these settings cannot produce. Call it before the slow fit. */
export function checkAssessmentFlags(flags: FitFlags, settings: FitSettings, table: Table): void {
  const { segmentBy, worthThreshold } = flags
  const target = readTarget(table, settings)
  if (segmentBy !== undefined) {
    // This throws if there is no such column.
    columnNamed(table, segmentBy)
    if (!needsTarget(target) || settings.holdout + settings.folds === 0)
      throw usage('--segment-by needs a target, and either a holdout or folds to test on.')
  }
  const hasTwoClasses = hasClasses(target) && target.classes.length === 2
  if (worthThreshold && !hasStakes(settings))
    throw usage('--worth-threshold goes with --benefit or --capacity.')
  if (hasStakes(settings) && !hasTwoClasses)
    throw usage('--benefit and --capacity need a target of two classes.')
  if (worthThreshold && flags.threshold !== undefined)
    throw usage('Give --threshold or --worth-threshold, not both.')
  if (worthThreshold && settings.folds === 0)
    throw usage('--worth-threshold chooses on out-of-fold scores, so it needs --folds.')
}
