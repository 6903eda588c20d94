// The machines of version 3 of the model file.
import * as version2 from './version-2-svm'

export const svm = version2.svm
