// Everyday words of software work in Chinese and English. A prompt in one language often needs a finding in the other.

/** Each entry is one meaning: its spellings, with `_` between the words of a phrase. */
export const GLOSSARY: readonly (readonly string[])[] = `
  安装 install|卸载 uninstall|部署 deploy|发布 release publish|构建 build|编译 compile|打包 bundle|依赖 dependency|版本 version|升级 更新 upgrade update bump|降级 downgrade
  回滚 rollback|迁移 migration|配置 config configuration|设置 setting|环境 environment env|变量 variable|参数 parameter argument|脚本 script|命令 command
  终端 terminal|插件 plugin|扩展 extension|模块 module|组件 component|模板 template|框架 framework|工具 tool|文档 documentation docs|注释 comment
  测试 test|单元测试 单测 unit_test|集成 integration|覆盖率 coverage|断言 assertion|调试 debug|日志 log|监控 monitor|告警 报警 alarm alert|警告 warning
  错误 报错 error|异常 exception|失败 fail|崩溃 闪退 crash|卡住 卡死 挂起 hang stuck freeze stall unresponsive|超时 timeout timed_out|重试 retry|重启 restart|启动 start startup launch|停止 stop
  缺少 缺失 找不到 missing not_found|重复 duplicate|冲突 conflict|过期 expire stale|损坏 corrupt|丢失 lost|泄漏 泄露 leak|溢出 overflow|死锁 deadlock|竞态 race_condition
  性能 performance|缓慢 很慢 太慢 变慢 slow|延迟 latency delay|并发 concurrency|异步 async|同步 sync|线程 thread|进程 process|队列 queue|定时 cron schedule|任务 job task
  内存 memory|内存不足 oom out_of_memory|显存 vram|显卡 gpu|磁盘 硬盘 disk|空间 space|清理 cleanup|备份 backup|恢复 restore recover|压缩 compress|杀死 kill
  文件 file|目录 文件夹 directory folder|路径 path|链接 link|上传 upload|下载 download|导入 import|导出 export|复制 copy|粘贴 paste|删除 delete remove|保存 save
  编码 encoding|乱码 mojibake garbled encoding|字符 character|字符串 string|换行 newline|格式 format|解析 parse|序列化 serialize|类型 type|正则 regex|时区 timezone|日期 date
  数据库 database db|查询 query|索引 index|事务 transaction|字段 field column|主键 primary_key|外键 foreign_key|缓存 cache|存储 storage|连接池 connection_pool|分页 pagination
  网络 network|连接 connection|端口 port|代理 proxy|域名 domain|证书 certificate|握手 handshake|防火墙 firewall|网关 gateway|路由 route|跨域 cors|重定向 redirect|重置 reset
  服务器 服务端 server|客户端 client|服务 service|前端 frontend|后端 backend|接口 api endpoint|请求 request|响应 response|回调 callback|限流 限速 rate_limit throttle|配额 quota|拦截 屏蔽 block
  登录 登陆 login log_in sign_in|注册 register signup|认证 鉴权 auth authentication|授权 authorization|权限 permission|拒绝 denied refused|密码 password|密钥 secret key|令牌 token|凭据 凭证 credential
  会话 session|签名 signature sign|加密 encrypt|漏洞 vulnerability|安全 security|沙箱 sandbox|账号 账户 account|校验 验证 validate verify
  仓库 repository repo|分支 branch|提交 commit|合并 merge|推送 push|拉取 pull|变基 rebase|标签 tag label|钩子 hook|流水线 pipeline|工作流 workflow|评审 审查 review|重构 refactor
  容器 container|镜像 image mirror|集群 cluster|节点 node|虚拟环境 venv virtualenv|生产 线上 production|预发 staging|开发 dev development|本地 local|远程 remote
  浏览器 browser|页面 page|按钮 button|表单 form|样式 style|布局 layout|字体 font|图片 image|渲染 render|窗口 window|菜单 menu|截图 screenshot|自动化 automation|爬虫 crawler scrape
  模型 model|训练 train|推理 inference|微调 finetune|权重 weight|梯度 gradient|精度 precision|数据集 dataset|向量 vector embedding|检索 retrieval|搜索 search|召回 recall|提示词 prompt
  上下文 context|智能体 agent|机器人 robot bot|切换 switch|消息 message|通知 notification|邮件 email mail|支付 payment|订单 order|发票 invoice|报表 报告 report|排序 sort|过滤 filter
  macos osx mac|tls ssl|postgres postgresql|kubernetes k8s|javascript js|typescript ts|golang go_module|nodejs node_js|pull_request pr merge_request|addon add_on
`
  .trim()
  .split(/\s*[|\n]\s*/)
  .map((entry) => entry.split(' ').map((spelling) => spelling.replaceAll('_', ' ')))
