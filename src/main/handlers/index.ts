import { appHandlers } from './app'
import { exportHandlers } from './export'
import { libraryHandlers } from './library'
import { modelHandlers } from './models'
import { runHandlers } from './runs'

/** The endpoints that the main process handles itself. Any other endpoint runs the job of the same name. */
export const handlers = {
  ...appHandlers,
  ...exportHandlers,
  ...libraryHandlers,
  ...modelHandlers,
  ...runHandlers
}
