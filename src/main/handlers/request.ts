import { realpath } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import type { Interim } from '#contract/bridge'
import type { CheckedInput, EndpointName, Output } from '#contract/index'
import { MarginError } from '#core/errors'
import type { Progress } from '#core/work'
import { checkWritable, removeLeftovers } from '#files/write-safely'
import type { Library } from '#library/library'
import type { JobInput, JobName, JobOutput } from '#worker/jobs/index'
import { files } from '../file-handles'
import type { Interrupts } from '../jobs/job'
import { runJob } from '../jobs/run-job'
import type { Workspace } from '../jobs/workspace'
import { paths } from '../paths'
import { prefer, preferences } from '../preferences'
import { chooseSavePath } from '../window/dialogs'
import type { MainWindow } from '../window/main-window'

/** A feature's handlers. They run in main, so they only look things up, ask the user and start jobs. */
export type Handlers = {
  [Name in EndpointName]?: (
    input: CheckedInput<Name>,
    context: RequestContext
  ) => Output<Name> | Promise<Output<Name>>
}

/** All that a handler is given, for one request. */
export class RequestContext {
  readonly library: Library
  readonly files = files

  constructor(
    readonly workspace: Workspace,
    readonly shell: MainWindow,
    readonly interrupts: Interrupts,
    private readonly send: (interim: Interim) => void
  ) {
    this.library = workspace.library
  }

  /** Runs a job in a utility process. Its progress, updates and interrupts are the request's own. */
  run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    return runJob(this.workspace, name, input, this.interrupts, this.send) as Promise<JobOutput<Name>>
  }

  report(progress: Progress): void {
    this.send({ progress })
  }

  /** Asks where to save, and has `write` write there with `writeSafely`. Gives the file's name, or null if the user closes the dialog. */
  async saveFile(
    title: string,
    stem: string,
    { label, extension }: { label: string; extension: string },
    write: (path: string) => Promise<unknown>
  ): Promise<string | null> {
    const filters = [{ name: label, extensions: [extension] }]
    const path = await chooseSavePath(this.shell.window, { title, name: `${stem}.${extension}`, filters })
    if (path === null) return null
    await this.refuseOriginals(path)
    const folder = dirname(path)
    await prefer({ writingIn: [...preferences.writingIn, folder] })
    try {
      await write(path)
      return basename(path)
    } finally {
      // A job that was killed could not remove its own temporary file.
      await removeLeftovers(folder)
      await prefer({ writingIn: preferences.writingIn.toSpliced(preferences.writingIn.indexOf(folder), 1) })
    }
  }

  /** The library keeps no paths, and a file may have been moved, so a dataset's file is known by its name. */
  private async refuseOriginals(path: string): Promise<void> {
    await checkWritable(path, { inputs: [paths.library] })
    const existing = await realpath(path).catch(() => null)
    const dataset =
      existing &&
      (this.library.datasets.readFrom(basename(path)) ?? this.library.datasets.readFrom(basename(existing)))
    if (!dataset) return
    const message = `“${dataset}” was imported from a file of this name, and Margin never replaces your data. Choose another name than “${basename(path)}”.`
    throw new MarginError('overwrites-input', message)
  }
}
