import { dirname } from 'node:path'
import type { BrowserWindow } from 'electron'
import type { Interim } from '#contract/bridge'
import type { CheckedInput, EndpointName, Output } from '#contract/index'
import type { Progress } from '#core/work'
import { removeLeftovers } from '#files/write-safely'
import { files } from '../file-handles'
import type { Interrupts } from '../jobs/job'
import { runJob } from '../jobs/run-job'
import { prefer, preferences } from '../preferences'
import { chooseSavePath, type SaveRequest } from '../window/dialogs'
import type { MainWindow } from '../window/main-window'
import type { Library } from '#library/library'
import type { JobInput, JobName, JobOutput } from '#worker/jobs/index'
import type { Workspace } from '../jobs/workspace'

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
  private readonly writingIn: string[] = []

  constructor(
    private readonly workspace: Workspace,
    readonly shell: MainWindow,
    readonly interrupts: Interrupts,
    private readonly send: (interim: Interim) => void
  ) {
    this.library = workspace.library
  }

  get window(): BrowserWindow {
    return this.shell.window
  }

  /** Runs a job in a utility process. Its progress, updates and interrupts are the request's own. */
  run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    return runJob(this.workspace, name, input, this.interrupts, this.send) as Promise<JobOutput<Name>>
  }

  report(progress: Progress): void {
    this.send({ progress })
  }

  /** Asks where to save. Null when the user closes the dialog. Write there with `writeSafely`. */
  async chooseSavePath(request: SaveRequest): Promise<string | null> {
    const path = await chooseSavePath(this.window, request)
    if (path === null) return null
    this.writingIn.push(dirname(path))
    await prefer({ writingIn: [...preferences.writingIn, dirname(path)] })
    return path
  }

  /** For the router: a job that was killed could not remove its own temporary file. */
  async finish(): Promise<void> {
    for (const folder of this.writingIn) {
      await removeLeftovers(folder)
      const at = preferences.writingIn.indexOf(folder)
      await prefer({ writingIn: preferences.writingIn.filter((_, index) => index !== at) })
    }
  }
}
