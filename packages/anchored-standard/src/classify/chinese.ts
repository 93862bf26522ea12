import { createRequire } from 'node:module'
import { rememberLast } from '@dsh-lean/core/internal'
import { anyOf, BUILD, CHANGE, ODDITY, QUESTION, type Reading, REPAIR, SYMPTOM, WISH } from './cue.ts'

const MEASURE = '(?:一|几|两|三)?[个份段款套张些条页]'

const REPAIR_VERB = anyOf`
  修[复正好掉补理] | (?<![装进维])修(?:一?下|修|这|个) | 帮[我忙]修(?!改) | 调试(?![模日信工]) | 排[查错障] | 诊断 | 纠正 | 更正 | 改[正好对] | 解决(?!方案)
  定位(?:一?下|.{0,8}(?:问题|原因)) | [查找].{0,8}(?:原因|bug|问题) | (?<![a-z])(?:fix|debug)(?![a-z])
  重构 | 回[滚退] | 还原 | 撤销 | [升降]级 | 重命名 | 改名 | 清理 | 优化 | 提速 | 精简 | 简化
`
const CHANGE_VERB = anyOf`
  修改 | 更新 | 调整 | 改[成为用进写掉一下改] | (?<=把.{1,20})改(?!了|过|动) | 替换 | 换[成掉] | 迁移 | 删[除掉了] | 移除 | 去[掉除重] | 拆[分成开一] | 合并 | 抽[取成离出] | 提取
  整理 | 重写 | 统一 | 减少 | 降低 | 加快 | 提[升高] | 维护 | 格式化 | 消除
`
const BUILD_VERB = anyOf`
  [添增]加 | 新[增建] | 创建 | 编写 | 生成 | 制作 | 搭建 | 引入 | 加入 | 接入 | 集成 | 对接 | 封装 | 初始化 | 绘制 | 扩展 | 补充 | 做成 | 配置(?=一[个套]) | 用.{1,20}?[做画搭](?![什啥的了])
  (?<!这个|那个|的|现有|当前)(?:实现|设计|开发|构建)(?!环境|者|人员|模式|原理|思路|细节|文档|方式|产物|流程|速度)
  (?<![重改填读更参叠])[写做搞弄加搭建画造撸补整来起仿]出?${MEASURE} | (?<=^|要|先|帮我)[上出](?:一个|一版|一套) | (?<![重改填读])写(?![的得入法了错好对行]) | [做搭](?:一?下)(?!.{0,4}(?:代码|review|分析|总结|评估|检查|审查|优化|重构)) | 让(?=.{0,6}(?:可以|能够?)(?!.{0,4}(?:正常|通过|跑)))
  (?<![更参叠])加(?![载密速快锁班号了的]) | (?<=^|让.{0,12}|要|并|请|能|求)支持
`
const VERB = new RegExp(`(${REPAIR_VERB})|(${CHANGE_VERB})|${BUILD_VERB}`, 'g')

const FAULT = anyOf`
  报.{0,20}错 | 出错 | 错了 | [算写弄搞]错 | 崩[溃了] | 闪退 | 挂[了掉] | 坏了 | 炸了 | 卡[死住顿] | 很卡 | 死[锁机循] | [白黑花]屏 | 一片空白 | 爆了 | [个些堆]错误(?!日志|码|类) | 乱码 | 错[位乱] | 泄[漏露] | 溢出 | 超时
  失败 | 异常 | 失效 | 无效 | 丢[失了] | 不见了 | 消失 | (?<!我)有.{0,2}(?:问题(?!想|要|请)|bug|误|毛病) | 出.?(?:问题|bug) | 有冲突 | 飙[升高到] | 空指针 | 段错误
  [跑起打连装用启登进出点动过显加访编传收找读取拿对存][^不,]?不[起开上了去来动过到通出下进] | 不[生起]效 | 不起作用 | 不工作 | 不显示 | 不通过 | 不[对准](?![外象称备]) | 不正[确常] | 不一致 | 不符 | 不[更刷]新 | 红了 | 对不[齐上]
  没有?(?:反应|响应|生效|效果|通过|显示) | 无响应 | 无法 | 不能(?:正常|用|运行|启动|登录) | (?:太|很|特别|非常|变|越来越|这么)[慢卡] | 一直(?:转|重|加载)
  (?:返回|报|提示|出现|抛出?|显示).{0,8}(?:[45]\d\d|错误|error|exception|undefined|null|nan|空白?) | 是[空错]的 | 重复(?:了|提交|执行|触发)
`
/** Followed by these, a fault is a subject and no complaint: 失败重试, 异常处理. */
const COMPLAINS = new RegExp(
  `${FAULT}(?!的?(?:重试|处理|提示|页|日志|上报|监控|告警|检测|机制|时间|通知|捕获)|时|.{0,3}后|就|则)`,
)
/** How people describe behaviour that they did not expect, when they use no word for a fault. */
const SOUNDS_ODD = new RegExp(anyOf`
  总是 | 老是 | 一直 | 偶尔 | 有时 | 经常 | 突然 | 居然 | 竟然 | 明明 | 却 | 莫名 | 奇怪 | 重复 | [少多反乱偏歪断停丢漏]了 | 太[长大高多]了 | 变成了 | 被.{0,4}[了住掉] | [45]0\d
  跨域 | 空白 | 冲突 | 错误 | 警告 | 告警 | 漏洞 | 慢 | 卡 | bug | 还是.{1,4}$ | 一.{1,4}就 | 是[反乱旧]的 | 只.{1,4}了 | 要.{0,3}[秒分] | 退出 | 重启 | 占[用满] | 拒绝 | 重叠 | [挡遮]住 | 超出 | 为空 | 缺[少失]
  (?<![我有先还]|^)没有?[^有什事问关] | (?<=[^我先还是要能可会对好用行].)不(?![错是要用懂太知清熟同少过如需改修])
`)
const DENIES_FAULT = /(?:没有?|不是|不会|未)(?:什么|任何)?(?:报错|出错|问题|bug|异常|崩溃)/
const NEGATED =
  /(?:不要|不用|不必|无需|不需要|不想|不是要?|(?<![分特识区类级])别|勿|不准|禁止|不)(?:你|去|再|急着|帮我|做|直接)*$/
/** In 生成的文件 and 创建订单时 the verb says which thing or when. */
const DESCRIBES = /^(?:的|了(?!$)|过|完|.{0,6}(?:的时候|之后|以后|[时后]$|[时后].*[不没]))/
const ADDRESSED = /帮|请|给|麻烦|把|我[想要]|需要/
const COUNTED = new RegExp(`^.{0,2}?${MEASURE}`)
const REPAIR_OBJECT = /^.{0,3}(?:补丁|判空|空值(?:判断|检查))/
const ASKS =
  /解释|讲[讲解一下]|介绍|说[说明]一?下|总结|梳理|是什么|什么是|什么意思|区别|[干做](?:什么|啥|嘛)|怎么(?!回事|办)|如何|哪[个些里儿]|为什么|为啥/
const ASKS_FOR_MEANING = /什么是|是什么$|区别|原理|讲[讲解一]|介绍/
/** A "why" about what the program does, and not about how it was designed. */
const ASKS_FOR_CAUSE = /为(?:什么|啥)(?!.{0,6}(?:要|用|选|设计|这[么样]写))/
const ASKS_ABOUT_FAULT = /(?:怎么|如何)(?:修|解决|排查)|这个(?:报错|错误)|哪里?儿?.{0,2}错/
const WISHES =
  /希望|建议(?:增|添|加|支|提供)|能[否不]能?(?:支持|提供)|(?:可以|是否|能).{0,4}支持|就好了|(?:想要|需要|我要|给我|缺)一?[个款套]|新功能|从零|从头/

/** In 我需要一个能清理文件的工具 the verb says what the wanted thing does. */
const WANTS_A_THING =
  /(?:想要|需要|我要|给我|缺)一?[个款套](?!人).*的.{0,4}(?:工具|脚本|程序|应用|插件|库|函数|服务|页面|网站|组件|接口|命令|机器人)/

/** The package's own declarations do not resolve for this entry. */
interface OpenCC {
  Converter(locales: { from: string; to: string }): (text: string) => string
}

/** The patterns are in simplified characters. The converter loads at the first Chinese message. */
const converter = rememberLast(() => {
  const require = createRequire(import.meta.url)
  return (require('opencc-js/t2cn') as OpenCC).Converter({ from: 't', to: 'cn' })
})

/** Reads one lower-case clause. Chinese puts the verb anywhere, so the first one that is used as a verb counts. */
export function readChinese(typed: string): Reading {
  const clause = converter()(typed)
  if (WANTS_A_THING.test(clause)) return WISH
  const complains = COMPLAINS.test(clause) && !DENIES_FAULT.test(clause)
  const question = ASKS.exec(clause)
  for (const { 0: verb, 1: repair, 2: change, index } of clause.matchAll(VERB)) {
    if (question && question.index < index) break
    const [before, after] = [clause.slice(0, index), clause.slice(index + verb.length)]
    if (NEGATED.test(before) && !/能不能|可不可以|要不$/.test(before)) return complains ? SYMPTOM : 'aside'
    const isCounted = COUNTED.test(verb + after.slice(0, 2))
    if (!isCounted && DESCRIBES.test(after)) continue
    if (repair) return REPAIR
    const isOrder = isCounted || ADDRESSED.test(before)
    if (!isOrder && (complains || question || (!change && clause.includes('了')))) continue
    if (change) return /^一?下?$/.test(after) && before.length < 3 ? undefined : CHANGE
    return REPAIR_OBJECT.test(after) ? REPAIR : BUILD
  }
  if (ASKS_ABOUT_FAULT.test(clause)) return SYMPTOM
  if (WISHES.test(clause)) return WISH
  if (complains && !ASKS_FOR_MEANING.test(clause)) return SYMPTOM
  if (question) return ASKS_FOR_CAUSE.test(clause) ? ODDITY : QUESTION
  return SOUNDS_ODD.test(clause) && !/^我(?!的)|吗$|审查|检查|评估|分析|review|(.)[不没]\1/.test(clause)
    ? ODDITY
    : undefined
}
