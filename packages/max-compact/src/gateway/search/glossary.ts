// Everyday words of software and of the services that tools wrap, so that a query in one language finds a tool
// described in the other. Each entry is the English, then its Chinese forms.
const ENTRIES = `
search 搜索 检索 搜寻; find search 查找 寻找; query get 查询; get 获取 得到; read 读取 阅读; write 写入 编写; view show 查看 显示 展示
create 创建 新建 建立; generate 生成; add 添加 新增 增加; insert 插入; delete remove 删除 移除; update 更新; edit modify 修改 编辑
replace 替换; list 列出 列表 清单; open 打开; close 关闭; save 保存; copy 复制; move 移动; rename 重命名; merge 合并; split 拆分
send 发送 发给; receive 接收; upload 上传; download 下载; import 导入; export 导出; convert 转换; translate 翻译; extract 提取
run execute 运行 执行; start 启动 开始; stop kill 停止 终止 杀死; cancel 取消; interrupt 中断 打断; wait 等待; exit 退出; resume 恢复
install 安装; deploy 部署; publish 发布; build 构建 编译; test 测试; debug 调试; check 检查; validate 验证 校验; compare 比较 对比
analyze analysis 分析; calculate 计算; statistics 统计; summary 总结 摘要; recommend 推荐; filter 筛选 过滤; sort 排序; parse 解析
click 点击; input type 输入; output 输出; fill 填写; scroll 滚动; select 选择; navigate 导航 跳转 访问 打开网页; login 登录; scrape fetch 抓取 爬取
file 文件; directory folder 目录 文件夹; path 路径; document 文档; text 文本 文字; content 内容; title 标题; paragraph 段落; format 格式
table 表格; spreadsheet excel 电子表格 工作表; cell 单元格; formula 公式; slide presentation 幻灯片 演示文稿; template 模板; font 字体
image picture 图片 图像; photo 照片; icon 图标; screenshot 截图 截屏; chart 图表; bar chart 柱状图; pie chart 饼图; line chart 折线图
diagram 流程图 示意图; mind map 思维导图; draw 绘制 画图; color 颜色; video 视频; audio 音频; music 音乐; voice speech 语音; subtitle 字幕
browser 浏览器; web page 网页; page 页面; website 网站; web 网络 联网 上网 网上; link url 链接 网址; domain 域名; request 请求; form 表单
button 按钮; tab 标签页; window 窗口; console 控制台; component 组件; code 代码; script 脚本; command 命令; terminal shell 终端
process 进程; log 日志; error 错误 报错; config 配置; setting 设置; version 版本; package dependency 依赖 软件包; api 接口
repository 仓库; branch 分支; commit 提交; push 推送; pull request 拉取请求 合并请求; issue 问题 议题 工单; review 审查 评审; diff 差异
database 数据库; data 数据; record 记录; field 字段; index 索引; cache 缓存; server 服务器; container 容器; cluster 集群; monitor 监控
security 安全; vulnerability 漏洞; permission 权限; password 密码; user 用户; account 账号 账户; team 团队; member 成员; project 项目
task job 任务; job 作业; background 后台; todo 待办; plan 计划 规划; goal 目标; workflow 工作流; subagent agent 子代理 子智能体
agent 代理 智能体; delegate 委派 委托; skill 技能; mode 模式; status 状态; progress 进度; history 历史; detail 详情 详细; info 信息
message 消息; email mail 邮件 邮箱; chat 聊天; channel 频道; comment 评论; reply 回复; notification 通知; contact 联系人; post 帖子
note 笔记; memory 记忆 记住; knowledge 知识; graph 图谱; entity 实体; relation 关系; tag label 标签; category 分类 类别; keyword 关键词 关键字
calendar 日历; schedule 日程; meeting 会议; schedule reminder 提醒; event 事件 活动; time 时间; date 日期; timezone 时区; today 今天 今日
current 当前; latest 最新; random 随机; number 数字; count 数量; name 名称 名字; language 语言; report 报告 报表; result 结果
news 新闻 资讯; article 文章; blog 博客; trending hot 热门 热点 热搜 热榜; trend 趋势; rank 排行 排名 榜单; topic 话题 主题; rating 评分
paper 论文; academic 学术; research 研究; author 作者; book 图书 书籍; reading 读书; encyclopedia wiki 百科; dictionary 词典
movie 电影; tv 电视; game 游戏; anime 动漫; character 角色; player 玩家; card 卡牌 卡片; sport 体育; entertainment 娱乐; art 艺术
technology 科技 技术; science 科学; education 教育; course 课程; health 健康; medical 医疗 医学; drug 药物; law 法律; culture 文化
weather 天气; forecast 预报; temperature 温度 气温; map 地图; location 位置 地点; address 地址; city 城市; route 路线; distance 距离
nearby 附近; travel 旅行 旅游; hotel 酒店; flight 航班 机票; train 火车 列车 高铁; ticket 车票 门票; station 车站; car 汽车; traffic 交通
restaurant 餐厅; recipe 菜谱 食谱; food dish 美食 菜品; meal 膳食; ingredient 食材; shopping 购物; product 商品 产品; order 订单
price 价格; discount 优惠 折扣; payment 支付; invoice 发票; customer 客户; stock 股票; fund 基金; finance 金融 财经 财务; market 市场 行情
exchange rate 汇率; currency 货币; crypto 加密货币; company 公司; business 商业; investment 投资; trade 交易; delivery 快递 物流
social 社交; community 社区; media 媒体; china chinese 中国 中文; international 国际; wechat 微信; weibo 微博; zhihu 知乎; baidu 百度
subscription 订阅; workflow action pipeline 流水线; release 发行; alert 告警 警报; secret 密钥; assign 指派 分配; issue bug 缺陷
bing 必应; google 谷歌; taobao 淘宝; douyin 抖音; bilibili 哔哩哔哩; feishu lark 飞书; dingtalk 钉钉`

const ENGLISH = new Map(
  ENTRIES.split(/[;\n]/).flatMap((entry) => {
    const english = entry.replace(/[^a-z ]/g, '').trim()
    return (entry.match(/[^a-z ]+/g) ?? []).map((chinese) => [chinese, english] as const)
  }),
)

const KNOWN_WORD = new RegExp(`(${[...ENGLISH.keys()].sort((a, b) => b.length - a.length).join('|')})`, 'g')

/** These split a word in speech: 截个图 is 截图. */
const MEASURE_WORD = /一?个|一[下张]/g

/** A run of Chinese as its known words and the stretches between them. */
export function splitAtKnownWords(run: string): string[] {
  return run.replace(MEASURE_WORD, '').split(KNOWN_WORD).filter(Boolean)
}

/** The English of each known word in a run of Chinese, longest words first. */
export function translate(run: string): string[] {
  return (run.replace(MEASURE_WORD, '').match(KNOWN_WORD) ?? []).flatMap((word) => ENGLISH.get(word) ?? [])
}
