// Everyday searches for the tools of GitHub's MCP server, written and labelled by a model. A line has an English search,
// a Chinese one, and the tools that would do. The search is tuned on TUNING alone.

export const TUNING: string = `
who am I | 我是谁 | get_me
git log | 看看提交历史 | list_commits
subscribe to a repo | 订阅 | manage_repository_notification_subscription manage_notification_subscription
why did CI fail | 流水线为什么挂了 | get_job_logs actions_list actions_get
rerun the build | 重新跑一下流水线 | actions_run_trigger
open a PR | 提个合并请求 | create_pull_request
file a bug | 报一个缺陷 | create_issue issue_write
close the ticket | 把这个工单关掉 | update_issue_state issue_write
who wrote this line | 这一行是谁写的 | get_file_blame
read the README | 读一下自述文件 | get_file_contents
my inbox | 我的未读消息 | list_notifications
approve the PR | 批准这个合并请求 | pull_request_review_write create_pull_request_review
land the change | 把改动合进主干 | merge_pull_request
vulnerable dependencies | 依赖有没有漏洞 | list_dependabot_alerts
leaked tokens | 有没有泄露的密钥 | list_secret_scanning_alerts
newest version published | 最新发布的版本 | get_latest_release
thumbs up an issue | 给议题点个赞 | add_issue_reaction
share a snippet | 分享一段代码片段 | create_gist
folder structure of the repo | 仓库的目录结构 | get_repository_tree
who has access | 谁有这个仓库的权限 | list_repository_collaborators
kanban board | 看板 | projects_list projects_get
rebase my PR on main | 把主干同步到我的分支 | update_pull_request_branch
give this issue to Alice | 把任务指派给小王 | update_issue_assignees issue_write
make my own copy of a repo | 复刻一个仓库 | fork_repository
grep across repositories | 全站搜代码 | search_code
see the PR diff | 查看合并请求的改动 | pull_request_read
bookmark this project | 收藏这个项目 | star_repository
commit several files | 一次提交多个文件 | push_files
has this been reported before | 有没有重复的问题 | find_duplicate search_issues
ask someone to look at my PR | 请同事评审 | request_pull_request_reviewers
list branches | 列出所有分支 | list_branches
rename the issue | 修改议题标题 | update_issue_title issue_write`

export const HELD_OUT: string = `
which account am I logged in as | 当前登录的是哪个账号 | get_me
recent changes on main | 主分支最近改了什么 | list_commits
stop getting emails about this thread | 别再提醒我这个话题了 | manage_notification_subscription
show the failing test output | 看看失败任务的日志 | get_job_logs
kick off the deploy workflow | 手动触发部署 | actions_run_trigger
are the checks green | 检查都通过了吗 | pull_request_read actions_list
download build artifacts | 下载构建产物 | actions_get actions_list
submit my changes for review | 发起代码评审 | create_pull_request request_pull_request_reviewers
report a crash | 反馈一个崩溃问题 | create_issue issue_write
reopen a bug | 重新打开一个问题 | update_issue_state issue_write
leave a note on the issue | 在议题下面留言 | add_issue_comment
answer the reviewer | 回复评审意见 | add_reply_to_pull_request_comment
mark the conversation as done | 把这条讨论标记为已解决 | resolve_review_thread
squash and merge | 压缩合并 | merge_pull_request
PR is no longer WIP | 草稿改成正式的 | update_pull_request_draft_state update_pull_request
what PRs are waiting | 有哪些待处理的合并请求 | list_pull_requests search_pull_requests
open bugs in this repo | 还有哪些没修的缺陷 | list_issues search_issues
tag the issue as urgent | 给问题打上紧急标签 | update_issue_labels issue_write
add a new label | 新建一个标签 | label_write
put it in the next sprint | 放到下个里程碑 | update_issue_milestone issue_write
break the issue into subtasks | 拆成几个子任务 | add_sub_issue sub_issue_write
this is blocked by another ticket | 这个被另一个问题阻塞了 | issue_dependency_write
start a new project from scratch | 从零建一个代码库 | create_repository
git checkout -b | 开一个新分支 | create_branch
git rm | 删掉仓库里的一个文件 | delete_file
edit a file on GitHub | 在线改文件 | create_or_update_file
git show | 这次提交改了啥 | get_commit
changelog of past versions | 历史发行版 | list_releases
CodeQL findings | 静态扫描告警 | list_code_scanning_alerts
look up a CVE | 查一个安全公告 | list_global_security_advisories get_global_security_advisory
clear my notifications | 全部标为已读 | mark_all_notifications_read
who is on the backend team | 后端组都有谁 | get_team_members
find a developer in Berlin | 找北京的开发者 | search_users
popular Rust web frameworks | 找热门的开源项目 | search_repositories
my favourites | 我加星的项目 | list_starred_repositories
forum threads | 社区里的帖子 | list_discussions
let the AI fix this issue | 让机器人来修这个问题 | assign_copilot_to_issue assign_copilot_to_issue_with_intent
inline comment on line 10 | 在某一行上加批注 | add_comment_to_pending_review add_pull_request_review_comment
my pastes | 我存过的代码片段 | list_gists
abandon the pull request | 放弃这个合并请求 | update_pull_request_state update_pull_request`
