// The steps that `train`, `tune` and `auto` share: reading the table before the fit, and assessing, saving and printing
// the model after it.
import { modelFacts } from '#core/pipeline/facts'
import type { NamedTable } from '#core/pipeline/fit'
import type { Model } from '#core/pipeline/model'
import { type FitSettings, hasStakes } from '#core/settings/settings'
import type { Engine } from '#core/svm/engine'
import { encodeSharedModelFile } from '#files/model-file/model-file'
import { readModelFile } from '#files/model-file/read-model-file'
import { checkWritable, writeSafely } from '#files/write-safely'
import { type Assessment, assessModel, savedParts } from '#operations/assess'
import { Evaluator } from '#operations/evaluate'
import { readFormula } from '#operations/formula-flag'
import { respellColumns } from '#operations/respell-columns'
import { createEngine } from '#operations/threads/engine'
import { describeDisclosure } from '#presentation/disclosure'
import { describeSlowFolds } from '#presentation/fit-notes'
import { nameModel } from '#presentation/model'
import { assessmentJson, assessmentLines, warningsJson } from './assessment-output'
import { defaultsOutput } from './defaults-output'
import {
  checkAssessmentFlags,
  type FitFlags,
  readChoices,
  readSettingFlags,
  readThreadCount
} from './fit-flags'
import { type ExtraOutput, modelJson, modelText } from './model-output'
import { readOptionsFrom } from './read-flags'
import { print, printable, tell, TerminalWork, warn } from './terminal'
import { readLike, readTrainingFile, type TrainingFile } from './training-file'

export interface FitSession {
  data: NamedTable
  settings: FitSettings
  /** The settings that the user chose, as opposed to the defaults. */
  choices: Partial<FitSettings>
  engine: Engine
  work: TerminalWork
  /** Assesses the model, saves it to --out, and prints it together with the command's `extra` output. */
  deliver(model: Model, extra?: ExtraOutput): Promise<void>
}

/** The state that `deliver` needs. */
interface FitRun {
  flags: FitFlags
  training: TrainingFile
  engine: Engine
  work: TerminalWork
}

/** Reads the table and completes the settings, and then lets `fit` make a model and deliver it. */
export async function withFitSession(
  paths: string[],
  flags: FitFlags,
  fit: (session: FitSession) => Promise<void>
): Promise<void> {
  const like = flags.like === undefined ? null : await readModelFile(flags.like)
  const request = {
    paths,
    flags,
    options: readOptionsFrom(flags),
    formulas: flags.formula?.map((text) => readFormula(text)) ?? []
  }
  // Checks the flags first, so that a mistake is reported before a large file is read.
  const start = like ? { like, choices: readSettingFlags(flags) } : { like, choices: readChoices(flags) }
  const inputs = flags.steps === undefined ? paths : [...paths, flags.steps]
  if (flags.out !== undefined) await checkWritable(flags.out, { inputs })
  const engine = createEngine(readThreadCount(flags))
  const work = new TerminalWork()
  try {
    engine.warmUp()
    const training = start.like
      ? await readLike(start.like, request, start.choices, work)
      : await readTrainingFile(request, start.choices, work)
    const { table, settings } = training
    checkAssessmentFlags(flags, settings, table)
    warn(training.warnings)
    work.stoppable = true

    const choices: Partial<FitSettings> = respellColumns(table, start.choices)
    // With --like, the earlier model's transforms are treated as chosen by the user, not as defaults.
    if (like) choices.transforms = settings.transforms
    const run = { flags, training, engine, work }
    await fit({
      data: { name: training.source.fileName, table },
      settings,
      choices,
      engine,
      work,
      deliver: (model, extra) => deliver(run, model, extra)
    })
  } finally {
    await engine.close()
  }
}

async function deliver(run: FitRun, fitted: Model, extra?: ExtraOutput): Promise<void> {
  const { flags, training } = run
  const defaults = defaultsOutput(training, fitted.settings)
  warn([...defaults.warnings, ...fitted.warnings])
  const assessment = await assess(run, fitted)
  warn(assessment.warnings)
  if (flags.out !== undefined) await saveModel(flags.out, run, assessment)

  const { model } = assessment
  if (flags.json) {
    const warnings = [...training.warnings, ...defaults.warnings, ...model.warnings, ...assessment.warnings]
    const json = {
      ...modelJson(model),
      defaults: defaults.json,
      ...extra?.json,
      ...assessmentJson(assessment, { askedForYardsticks: flags.yardsticks }),
      warnings: warningsJson(warnings)
    }
    print(JSON.stringify(json))
  } else {
    const lines = [...defaults.lines, ...(extra?.lines ?? []), ...assessmentLines(assessment)]
    print(printable(modelText(model, lines)))
  }
}

function assess({ flags, training, engine, work }: FitRun, model: Model): Promise<Assessment> {
  const evaluator = new Evaluator(training.table, model, engine, work)
  const warmStarted = flags.continue !== undefined
  const foldSeconds = work.stopping ? null : evaluator.slowFoldSeconds(warmStarted)
  if (foldSeconds)
    tell(`${describeSlowFolds(foldSeconds)}. Ctrl+C keeps the model without it, and --folds 0 leaves it out.`)
  const request = {
    yardsticks: flags.yardsticks,
    worth: hasStakes(model.settings),
    segmentBy: flags.segmentBy,
    worthThreshold: flags.worthThreshold ? { keepGoal: flags.metric !== undefined } : undefined
  }
  return assessModel(evaluator, request, work)
}

async function saveModel(path: string, { training }: FitRun, assessment: Assessment): Promise<void> {
  const { model } = assessment
  const facts = modelFacts(model)
  tell(describeDisclosure('model', facts))
  const { source, steps } = training
  const document = { name: nameModel(facts), notes: '', source, steps, ...savedParts(assessment), model }
  await writeSafely(path, encodeSharedModelFile(document), { inputs: training.paths })
}
