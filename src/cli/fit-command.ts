// What `train`, `tune` and `auto` have in common: their flags, the table, the engine and the model file.
import { basename } from 'node:path'
import { type Command, Option } from 'commander'
import type { Choices } from '#core/defaults/decide'
import { usage, type Warning } from '#core/errors'
import { modelFacts } from '#core/pipeline/facts'
import type { NamedTable } from '#core/pipeline/fit'
import type { Model } from '#core/pipeline/model'
import { checkSettings, defaultsFor, type FitSettings } from '#core/settings/settings'
import type { Engine } from '#core/svm/engine'
import { columnNamed } from '#core/table/table'
import { findsOutliers } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { readTarget } from '#core/tasks/tasks'
import type { YardstickName } from '#core/yardsticks/yardsticks'
import { encodeSharedModelFile } from '#files/model-file/model-file'
import { readModelFile } from '#files/model-file/read-model-file'
import { checkWritable, writeSafely } from '#files/write-safely'
import { readNumber } from '#operations/flag-values'
import { readFormula } from '#operations/formula-flag'
import { measureSegments } from '#operations/segments'
import { type SettingFlag, settingFlags } from '#operations/settings-flags'
import { withNamesOf } from '#operations/spelt-settings'
import { createEngine } from '#operations/threads/engine'
import { measureYardsticks, yardstickTestSet } from '#operations/yardsticks'
import { disclosureOf } from '#presentation/disclosure'
import { scoreWarnings } from '#presentation/evaluation'
import { describeSlowFolds } from '#presentation/fit-notes'
import { describeModel } from '#presentation/model'
import { segmentWarnings } from '#presentation/segments'
import { defaultsOutput } from './defaults-output'
import { segmentLines, worthLines } from './decision-output'
import { checkDecisions, decide, type DecisionFlags, once } from './decisions'
import { scoreLines, scoresJson, yardstickLines, yardsticksJson } from './evaluation-output'
import { type Line, modelJson, modelText } from './model-output'
import { addReadFlags, readOptionsFrom } from './read-flags'
import { print, printable, tell, TerminalWork, warn } from './terminal'
import { readLike, readTrainingFile } from './training-file'

export type FitFlags = {
  out?: string
  json?: boolean
  yardsticks?: boolean
  threads?: string
  like?: string
  formula?: string[]
} & DecisionFlags &
  Record<string, unknown>

export interface FitSession {
  data: NamedTable
  settings: FitSettings
  /** What the flags said. */
  given: Partial<FitSettings>
  engine: Engine
  work: TerminalWork
  /** Scores the model, writes it where --out says, and prints it. `more` adds to the JSON and to the text. */
  deliver(model: Model, more?: { json: object; lines: Line[] }): Promise<void>
}

function optionFor({ name, value, help, repeats }: Omit<SettingFlag, 'read' | 'write'>): Option {
  const option = new Option(value ? `${name} <${value}>` : name, help)
  return repeats ? option.argParser((text: string, earlier: string[] = []) => [...earlier, text]) : option
}

export function addFitFlags(command: Command): Command {
  command
    .argument('<file>', 'the table to learn from')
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
    new Option('--threads <n>', 'how many to use (default: one for each core)').helpGroup('Settings:')
  )
  addReadFlags(command)
  return command
}

function flaggedSettings(flags: FitFlags): Partial<FitSettings> {
  if (flags.groupBy !== undefined && flags.timeBy !== undefined)
    throw usage('Give --group-by or --time-by, not both.')
  if (
    [flags.groupBy ?? flags.timeBy, flags.copiesIn, flags.split].filter((flag) => flag !== undefined).length >
    1
  )
    throw usage('Give only one of --group-by, --time-by, --copies-in and --split.')
  if (flags.selectTop !== undefined && flags.selectRecursive !== undefined)
    throw usage('Give --select-top or --select-recursive, not both.')
  const given: Partial<FitSettings> = {}
  for (const flag of settingFlags) {
    const option = optionFor(flag)
    const text = flags[option.attributeName()]
    // A switch and its negation share one value, which is false where the negation came last.
    if (text !== undefined && option.negate === (text === false)) Object.assign(given, flag.read(...[text].flat().map(String)))
  }
  return given
}

export function givenSettings(flags: FitFlags): Choices {
  const given = flaggedSettings(flags)
  if (findsOutliers({ task: given.task ?? null })) given.target ??= ''
  if (given.target === undefined) throw usage('Name the column to predict with --target.')
  const loss = given.basis ? 'squared' : 'hinge'
  checkSettings({ ...defaultsFor(given.task), loss, ...given })
  return { ...given, target: given.target }
}

function threadCount({ threads }: FitFlags): number | undefined {
  if (threads === undefined || threads === 'all') return undefined
  const count = readNumber('--threads', threads)
  if (!Number.isInteger(count) || count < 1 || count > 256)
    throw usage('--threads takes a whole number from 1 to 256.')
  return count
}

export async function withFitSession(
  file: string,
  flags: FitFlags,
  use: (session: FitSession) => Promise<void>
): Promise<void> {
  const like = flags.like === undefined ? null : await readModelFile(flags.like)
  const request = { file, options: readOptionsFrom(flags), formulas: flags.formula?.map(readFormula) ?? [] }
  // A mistake in the settings should not wait for a large file to be read.
  const recipe = like ? { like, given: flaggedSettings(flags) } : { like, given: givenSettings(flags) }
  if (flags.out !== undefined) await checkWritable(flags.out, { inputs: [file] })
  const engine = createEngine(threadCount(flags))
  const work = new TerminalWork()
  try {
    engine.warmUp()
    const { table, options, settings, reasons, warnings } = await (recipe.like
      ? readLike(recipe.like, request, recipe.given, work)
      : readTrainingFile(request, recipe.given, work))
    checkDecisions(flags, recipe.given, settings, table, readTarget(table, settings))
    warn(warnings)
    work.stoppable = true
    const deliver: FitSession['deliver'] = async (fitted, more) => {
      const defaults = defaultsOutput({ settings, reasons }, fitted.settings)
      warn([...defaults.warnings, ...fitted.warnings])
      const { evaluator, worth, warnings: doubts } = await decide(table, fitted, flags, engine, work)
      const { model } = evaluator
      const notes: Warning[] = []
      const slow = work.stopping ? null : evaluator.slowFoldSeconds(flags.continue !== undefined)
      if (slow)
        tell(`${describeSlowFolds(slow)}. Ctrl+C keeps the model without it, and --folds 0 leaves it out.`)
      const scores = await evaluator.evaluations((why) => notes.push(why))
      const keep = flags.yardsticks && !work.stopping ? once<YardstickName>() : undefined
      const yardsticks = keep ? await measureYardsticks(evaluator, work, keep) : null
      const column = flags.segmentBy === undefined ? null : columnNamed(table, flags.segmentBy)
      const segments =
        column && (await measureSegments(evaluator, column, await yardstickTestSet(evaluator), work, keep))
      notes.push(...scoreWarnings(scores), ...doubts)
      for (const message of segments ? segmentWarnings(segments) : [])
        notes.push({ code: 'weak-segment', message })
      warn(notes)
      if (flags.out !== undefined) {
        const name = describeModel({ ...model, kernel: model.svm.kernel })
        const source = { fileName: basename(file), options, subset: false }
        tell(disclosureOf('model', modelFacts(model)))
        await writeSafely(
          flags.out,
          encodeSharedModelFile({
            name,
            notes: '',
            source,
            scores,
            ...(yardsticks && { yardsticks }),
            ...(worth && { worth }),
            model
          }),
          {
            inputs: [file]
          }
        )
      }
      if (!flags.json)
        return print(
          printable(
            modelText(model, [
              ...defaults.lines,
              ...(more?.lines ?? []),
              ...(findsOutliers(model.fittedTarget) ? [] : scoreLines(scores)),
              ...yardstickLines(scores, yardsticks),
              ...segmentLines(segments),
              ...worthLines(worth, model.settings, positiveClassOf(model.fittedTarget) ?? '')
            ])
          )
        )
      const all = [...warnings, ...defaults.warnings, ...model.warnings, ...notes].map(
        ({ code, message }) => ({
          code,
          message
        })
      )
      print(
        JSON.stringify({
          ...modelJson(model),
          defaults: defaults.json,
          ...more?.json,
          ...scoresJson(scores),
          ...(flags.yardsticks && { yardsticks: yardsticksJson(yardsticks) }),
          ...(segments && { segments }),
          ...(worth && { worth }),
          warnings: all
        })
      )
    }
    // A recipe's transforms count as the user's own.
    const given = { ...withNamesOf(table, recipe.given), ...(like && { transforms: settings.transforms }) }
    await use({ data: { name: basename(file), table }, settings, given, engine, work, deliver })
  } finally {
    await engine.close()
  }
}
