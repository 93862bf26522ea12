import { hostHalf } from '../../tsdown.base.ts'

export default hostHalf
