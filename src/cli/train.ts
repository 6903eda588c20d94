import type { Command } from 'commander'
import { readModelFile } from '#files/model-file/read-model-file'
import { trainModel } from '#operations/train'
import { describeSlowFit } from '#presentation/fit-notes'
import { addFitFlags, type FitFlags, withFitSession } from './fit-command'
import { warn } from './terminal'
import { unusualOutput } from './unusual-output'

export function addTrain(program: Command): void {
  addFitFlags(program.command('train').description('fit a model, and score it on rows that it has not seen'))
    .option('--continue <model>', 'start from an unfinished fit of the same rows')
    .action(train)
}

function train(file: string, flags: FitFlags & { continue?: string }): Promise<void> {
  return withFitSession(file, flags, async ({ data, settings, engine, work, deliver }) => {
    const model = await trainModel(data, settings, engine, work, {
      startFrom: flags.continue === undefined ? undefined : (await readModelFile(flags.continue)).model,
      onSlowFit: (slow) => warn([describeSlowFit(slow)])
    })
    await deliver(model, await unusualOutput(model, data.table, !!flags.json, work))
  })
}
